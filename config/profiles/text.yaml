version: 1
name: text
description: Terminals, scripts and speech. Plain text with numbered links.
extends: original
match:
  acceptOnly: [text/plain]
markup: text
columns: 72
images: 'off'
chunks: false
