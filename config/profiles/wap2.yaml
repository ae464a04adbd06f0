version: 1
name: wap2
description: WAP 2.0 feature phones. XHTML Mobile Profile.
extends: pda
match:
  userAgent:
    - MIDP-2
    - Series40
    - UP.Browser/6
    - UP.Browser/7
    - Obigo
    - Teleca
    - SEMC-Browser
    - MIB/2.2
    - MAUI*WAP
    - DoCoMo/2.0
    - SoftBank/
  accept: [application/vnd.wap.xhtml+xml]
markup: xhtml-mp
columns: 28
pageSize: 10KB
charset: utf-8
image:
  width: 176
  height: 704
  quality: 55
