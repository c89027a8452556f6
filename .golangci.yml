version: "2"

run:
  # The window's code compiles only with these.
  build-tags: [desktop, production, webkit2_41]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [switchboard]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gocritic
    - gosec
    - intrange
    - makezero
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - sloglint
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  settings:
    depguard:
      # Imports point one way: transport → api → engine → domain → plumbing.
      rules:
        wails:
          files: ["$all", "!${base-path}/app/**", "!${base-path}/build/bench/**"]
          deny:
            - { pkg: github.com/wailsapp, desc: only app imports Wails }
        testkit:
          files: ["$all", "!$test", "!${base-path}/backend/testkit/**", "!${base-path}/build/**"]
          deny:
            - { pkg: switchboard/backend/testkit, desc: stand-ins are never in a shipped binary }
            - { pkg: switchboard/backend/git/gittest, desc: it is for tests }
        backend:
          files: ["${base-path}/backend/**"]
          deny:
            - { pkg: switchboard/app, desc: the backend builds without the window }
            - { pkg: switchboard/build, desc: the backend does not depend on its build }
        below-transport:
          files:
            - "${base-path}/backend/**"
            - "!$test"
            - "!${base-path}/backend/{cmd,testkit,transport}/**"
          deny:
            - { pkg: switchboard/backend/transport, desc: transports sit on top }
        below-api:
          files:
            - "${base-path}/backend/**"
            - "!$test"
            - "!${base-path}/backend/{cmd,testkit,transport,api}/**"
          deny:
            - { pkg: switchboard/backend/api, desc: only transports use the table of operations }
        below-engine:
          files:
            - "${base-path}/backend/**"
            - "!$test"
            - "!${base-path}/backend/{cmd,testkit,transport,api,engine}/**"
          deny:
            - { pkg: switchboard/backend/engine, desc: the engine calls this package and not the reverse }
        plumbing:
          list-mode: lax
          files:
            - "${base-path}/backend/{fault,feed,git,github,home,op,principal,proc,secret,stamp,version}/**"
            - "!$test"
          deny:
            - { pkg: switchboard/, desc: plumbing imports only plumbing }
          allow:
            - switchboard/backend/fault$
            - switchboard/backend/feed$
            - switchboard/backend/git$
            - switchboard/backend/github$
            - switchboard/backend/home$
            - switchboard/backend/principal$
            - switchboard/backend/proc$
            - switchboard/backend/stamp$
            - switchboard/backend/version$
    exhaustive:
      default-signifies-exhaustive: true
    gosec:
      excludes:
        - G104 # errcheck reports unchecked errors
        - G115 # conversions of sizes and process ids
        # Running the user's programs on the user's files is this app's job.
        - G204
        - G304
        - G702
        - G703
        # A worktree's files get the permissions that git would give them.
        - G301
        - G302
        - G306
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (_test\.go|^backend/testkit/|^build/)
        linters: [gosec, bodyclose, unparam]
