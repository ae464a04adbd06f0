version: 1
name: pda-grey
description: As pda, with images in shades of grey.
extends: pda
image:
  colour: grey
