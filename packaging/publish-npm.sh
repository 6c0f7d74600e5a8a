#!/usr/bin/env bash
# Publishes the npm packages in a folder. It can be run again after a failure.
set -euo pipefail
cd "${1:?name the folder that holds the packages}"

# The main package goes last, so that it never depends on a name that is missing or someone else's.
for file in vaulthook-[a-z]*.tgz vaulthook-[0-9]*.tgz; do
  package=$(tar -xzOf "$file" package/package.json | jq --raw-output '"\(.name)@\(.version)"')
  published=$(npm view "$package" dist.integrity 2>/dev/null || true)
  if [ "$published" = "sha512-$(openssl dgst -sha512 -binary "$file" | openssl base64 -A)" ]; then
    echo "$package is published already"
  else
    npm publish --loglevel=warn "./$file"
  fi
done
