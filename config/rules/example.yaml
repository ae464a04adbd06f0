# Every *.yaml or *.yml file under this folder is read, and read again when it changes. See docs/rules.md.
# yaml-language-server: $schema=../rules.schema.json
version: 1
rules:
  - name: example
    match: https://example.com/markets*
    url: https://example.com/markets
    regions:
      - selector: "#quotes"
    remove: [".advert"]
    onMiss: page
