#!/usr/bin/env bash
# Draws docs/demo.svg, the README's picture, from the output of demo.sh. Run it when that changes.
# It leaves out the set-up, the note and the fixed instructions to the model, and cuts long lines.
set -euo pipefail
examples=$(cd "$(dirname "$0")" && pwd)
output=$("$examples/demo.sh")

printf '%s\n' "$output" | sed -E 's|\([^ (]*/home/notes/|(~/notes/|' | LC_ALL=C awk '
  function draw(style, text) {
    if (length(text) > 112) {
      text = substr(text, 1, 110)
      sub(/ [^ ]*$/, " …", text)
    }
    gsub(/&/, "\\&amp;", text)
    gsub(/</, "\\&lt;", text)
    y += 19
    body = body sprintf("<text x=\"20\" y=\"%d\" %s xml:space=\"preserve\">%s</text>\n", y, style, text)
  }
  BEGIN {
    heading = "fill=\"#79c0ff\" font-weight=\"bold\""
    label = "fill=\"#9198a1\""
    for_you = "fill=\"#7ee787\""
    for_model = "fill=\"#e6edf3\""
  }
  /^== / {
    is_shown = /^== Day (1,|2)/
    style = for_you
    quoted = 0
    if (is_shown) { y += 12; draw(heading, substr($0, 4)) }
    next
  }
  !is_shown || /^$/ || /^  (A record of|A quotation|When the user|sessions\/|- The command|> # )/ { next }
  /^(You see|The .* told):$/ { style = /^You/ ? for_you : for_model; draw(label, $0); next }
  /^  > / && ++quoted > 2 { next }
  { draw(style, $0) }
  END {
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"920\" height=\"%d\" viewBox=\"0 0 920 %d\"", y + 20, y + 20
    print " font-family=\"Menlo, Consolas, DejaVu Sans Mono, monospace\" font-size=\"13\">"
    print "<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#161b22\"/>"
    print body "</svg>"
  }
' >"$examples/../docs/demo.svg"
