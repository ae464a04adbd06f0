# What `npm start` runs with. Paths are relative to this file. docs/configuration.md lists every key.
# yaml-language-server: $schema=config.schema.json
version: 1
rules: rules
certs: ../certs
data: ../data
