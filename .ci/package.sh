#!/usr/bin/env bash
# Installs the tarball that it is given outside the checkout, and runs the main job with it.
set -euo pipefail
checkout=$PWD
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
cd "$place"
echo '{"type": "module"}' >package.json
npm install --silent --ignore-scripts --no-audit --prefer-offline "$1"
# The one install script compiles SQLite, which takes minutes, and the checkout has just done that.
addon=node_modules/better-sqlite3/build/Release
mkdir -p "$addon"
cp "$checkout/$addon/better_sqlite3.node" "$addon"
cp "$checkout/.ci/installed.js" .
node installed.js
