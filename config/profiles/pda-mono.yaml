version: 1
name: pda-mono
description: As pda, with images dithered to black and white.
extends: pda
image:
  colour: mono
