# packaging/deb sets the variables, and lays out build/deb/usr.
name: sluice
version: ${VERSION}
arch: ${ARCH}
section: database
priority: optional
maintainer: The Sluice authors
license: MIT
description: |
  desktop designer for dataflows, and the engine that runs them
  Sluice joins, cleans and sums up text files, workbooks and databases. Draw a
  flow, preview each step, and run it from the command line. It never changes
  a value silently, and every row can be traced to its source.
depends:
  - ${LINKED}
  # The window loads these as it opens, on Wayland or on X11.
  - libegl1
  - libwayland-cursor0
  - libwayland-egl1
  - libxkbcommon0
  - libx11-6
  - libxcursor1
  - libxi6
  - libxinerama1
  - libxrandr2
recommends:
  - ca-certificates
  - fonts-wqy-microhei
contents:
  - {src: build/deb/usr, dst: /usr, type: tree}
