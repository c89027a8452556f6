# Paths are those of the tree that `go run ./build package` lays out.
name: switchboard
arch: ${ARCH}
version: ${VERSION}
section: devel
priority: optional
maintainer: Switchboard maintainers
description: |-
  Starts coding agents when there is work
  When CI fails, an issue gets a label, an MCP resource changes or a schedule
  comes due, a Claude Code session starts in a git worktree of its own.
depends:
  - git
  - libgtk-3-0t64 | libgtk-3-0
  - libwebkit2gtk-4.1-0
recommends:
  - gh
  - xdg-utils
contents:
  - { src: bin/*, dst: /usr/bin/ }
  - { src: share/applications/*, dst: /usr/share/applications/ }
  - { src: share/icons/hicolor/256x256/apps/*, dst: /usr/share/icons/hicolor/256x256/apps/ }
  - { src: share/icons/hicolor/scalable/apps/*, dst: /usr/share/icons/hicolor/scalable/apps/ }
  - { src: share/bash-completion/completions/*, dst: /usr/share/bash-completion/completions/ }
  - { src: share/zsh/site-functions/*, dst: /usr/share/zsh/vendor-completions/ }
  - { src: share/fish/vendor_completions.d/*, dst: /usr/share/fish/vendor_completions.d/ }
  - { src: share/doc/switchboard, dst: /usr/share/doc/switchboard, type: tree }
