#!/usr/bin/env bash
# Installs the packed tarball outside the checkout, and runs the main job with it.
set -euo pipefail
checkout=$PWD
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
npm pack --silent --ignore-scripts --pack-destination "$place" >/dev/null
cd "$place"
echo '{"type": "module"}' >package.json
npm install --silent --ignore-scripts --prefer-offline ./subpage-*.tgz
# The one install script compiles SQLite, which takes minutes, and the checkout has just done that.
addon=node_modules/better-sqlite3/build/Release
mkdir -p "$addon"
cp "$checkout/$addon/better_sqlite3.node" "$addon"
cp "$checkout/.ci/installed.js" .
node installed.js
