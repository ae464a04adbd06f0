version: 1
name: wap1
description: WAP 1 handsets. WML 1.1 decks, with black and white images.
extends: wap2
match:
  userAgent:
    - Nokia7110
    - Nokia6210
    - Nokia6310
    - Nokia8310
    - Nokia3330
    - Nokia3410
    - Nokia3510
    - EricssonR3
    - EricssonR5
    - EricssonT
    - UP.Browser/3
    - UP.Browser/4
    - UP.Browser/5
    - UP/4
    - WinWAP
    - WAPman
    - Klondike
  accept: [text/vnd.wap.wml, application/vnd.wap.wmlc]
  acceptOnly: [image/vnd.wap.wbmp]
markup: wml
columns: 18
pageSize: 2KB
image:
  formats: [wbmp]
  width: 96
  height: 160
  colour: mono
cookies: false
