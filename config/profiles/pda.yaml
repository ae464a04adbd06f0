version: 1
name: pda
description: PDAs, early smartphones, and small or old browsers. HTML 3.2 with no script or CSS.
extends: original
match:
  userAgent:
    # Pocket PC and Windows Mobile
    - Windows CE
    - MSPIE
    # Palm OS
    - PalmOS
    - PalmSource
    - Palmscape
    - Blazer
    - AvantGo
    - Xiino
    - EudoraWeb
    - Plucker
    # Psion, Symbian, Newton, Zaurus, BlackBerry and Danger
    - EPOC
    - SymbianOS
    - Newt's Cape
    - NetHopper
    - Qtopia
    - Zaurus
    - BlackBerry8
    - BlackBerry9
    - Danger hiptop
    # Consoles and set-top boxes
    - PlayStation Portable
    - DreamPassport
    - Planetweb
    - WebTV
    # Text-mode, small and early desktop browsers
    - Lynx/
    - w3m/
    - ELinks
    - Links (
    - Dillo/
    - NetSurf/
    - NCSA*Mosaic
    - MacWeb/
    - IBrowse
    - AWeb
    - Arachne
markup: html3.2
columns: 40
pageSize: 32KB
charset: iso-8859-1
images: shrink
image:
  formats: [jpeg, gif]
  width: 240
  height: 1920
  animation: first-frame
  quality: 60
tls: false
chunks: false
compression: false
redirects: [301, 302]
