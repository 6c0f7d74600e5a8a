paths:
  # dist writes this file, and its scripts' style is not ours to change.
  .github/workflows/release.yml:
    ignore:
      - "shellcheck reported issue in this script: SC(2086|2129):"
      # GitHub takes `$/` for the workflow's own repository, which actionlint does not know yet.
      - 'reusable workflow call "\$/'
