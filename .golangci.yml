version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - misspell # with no locale, so British spelling stands
    - nilerr
    - nolintlint
    - unconvert
  settings:
    errcheck:
      disable-default-exclusions: true
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # These are documented never to return an error.
        - crypto/rand.Read
        - (hash.Hash).Write
        - (*bytes.Buffer).Write
        - (*bytes.Buffer).WriteByte
        - (*bytes.Buffer).WriteRune
        - (*bytes.Buffer).WriteString
        - (*strings.Builder).Write
        - (*strings.Builder).WriteByte
        - (*strings.Builder).WriteRune
        - (*strings.Builder).WriteString
    nolintlint:
      require-explanation: true
      require-specific: true
    # A package imports only from the layers above its own. Each rule denies the
    # whole module and allows packages by exact name ($), so a new package, a
    # sibling or a test-support package is refused until it is listed. Tests may
    # import anything.
    depguard:
      rules:
        layer-1:
          list-mode: lax
          files:
            - "${config-path}/disk/**"
            - "${config-path}/ledger/**"
            - "${config-path}/sql/**"
            - "${config-path}/pods/table/**"
            - "!$test"
          deny:
            - pkg: github.com/podwright/podwright/
              desc: the top layer imports nothing else of Podwright
        layer-1-pods:
          list-mode: lax
          files:
            - "${config-path}/pods/*.go"
            - "!$test"
          allow:
            - github.com/podwright/podwright/pods/table$
          deny:
            - pkg: github.com/podwright/podwright/
              desc: pods imports only pods/table
        layer-2:
          list-mode: lax
          files:
            - "${config-path}/pods/check/**"
            - "${config-path}/pods/cases/**"
            - "!$test"
          allow:
            - github.com/podwright/podwright/ledger$
            - github.com/podwright/podwright/pods$
            - github.com/podwright/podwright/pods/table$
            - github.com/podwright/podwright/sql$
          deny:
            - pkg: github.com/podwright/podwright/
              desc: pods/check and pods/cases import only the top layer
        layer-3:
          list-mode: lax
          files:
            - "${config-path}/store/*.go"
            - "${config-path}/connectors/*.go"
            - "${config-path}/intake/starters/**"
            - "${config-path}/pods/read/**"
            - "${config-path}/pods/render/**"
            - "!$test"
          allow:
            - github.com/podwright/podwright/ledger$
            - github.com/podwright/podwright/pods$
            - github.com/podwright/podwright/pods/cases$
            - github.com/podwright/podwright/pods/check$
            - github.com/podwright/podwright/pods/table$
            - github.com/podwright/podwright/sql$
          deny:
            - pkg: github.com/podwright/podwright/
              desc: contracts, readers and renderers import only layers 1 and 2
        layer-3-intake:
          list-mode: lax
          files:
            - "${config-path}/intake/*.go"
            - "!$test"
          allow:
            - github.com/podwright/podwright/intake/starters$
            - github.com/podwright/podwright/ledger$
            - github.com/podwright/podwright/pods$
            - github.com/podwright/podwright/pods/cases$
            - github.com/podwright/podwright/pods/check$
            - github.com/podwright/podwright/pods/table$
            - github.com/podwright/podwright/sql$
          deny:
            - pkg: github.com/podwright/podwright/
              desc: intake imports only its starters and layers 1 and 2
        layer-4:
          list-mode: lax
          files:
            - "${config-path}/pods/desk/**"
            - "${config-path}/pods/agents/**"
            - "${config-path}/pods/archive/**"
            - "!$test"
          allow:
            - github.com/podwright/podwright/connectors$
            - github.com/podwright/podwright/disk$
            - github.com/podwright/podwright/intake$
            - github.com/podwright/podwright/intake/starters$
            - github.com/podwright/podwright/ledger$
            - github.com/podwright/podwright/pods$
            - github.com/podwright/podwright/pods/cases$
            - github.com/podwright/podwright/pods/check$
            - github.com/podwright/podwright/pods/read$
            - github.com/podwright/podwright/pods/render$
            - github.com/podwright/podwright/pods/table$
            - github.com/podwright/podwright/sql$
            - github.com/podwright/podwright/store$
          deny:
            - pkg: github.com/podwright/podwright/
              desc: the desk, the agents and the archive import only layers 1 to 3
        layer-5:
          list-mode: lax
          files:
            - "${config-path}/pods/mesh/**"
            - "${config-path}/store/*/**"
            - "${config-path}/connectors/*/**"
            - "${config-path}/intake/tui/**"
            - "${config-path}/provision/**"
            - "!${config-path}/**test/*.go"
            - "!$test"
          allow:
            - github.com/podwright/podwright/connectors$
            - github.com/podwright/podwright/connectors/internal/modelapi$
            - github.com/podwright/podwright/connectors/internal/probe$
            - github.com/podwright/podwright/disk$
            - github.com/podwright/podwright/intake$
            - github.com/podwright/podwright/intake/starters$
            - github.com/podwright/podwright/ledger$
            - github.com/podwright/podwright/pods$
            - github.com/podwright/podwright/pods/agents$
            - github.com/podwright/podwright/pods/archive$
            - github.com/podwright/podwright/pods/cases$
            - github.com/podwright/podwright/pods/check$
            - github.com/podwright/podwright/pods/desk$
            - github.com/podwright/podwright/pods/read$
            - github.com/podwright/podwright/pods/render$
            - github.com/podwright/podwright/pods/table$
            - github.com/podwright/podwright/sql$
            - github.com/podwright/podwright/store$
          deny:
            - pkg: github.com/podwright/podwright/
              desc: the mesh and the back ends import only layers 1 to 4, and no sibling
        test-support:
          list-mode: lax
          files:
            - "${config-path}/cmd/podwright/**"
            - "!$test"
          deny:
            - pkg: github.com/podwright/podwright/store/storetest
              desc: test-support packages are for tests only
            - pkg: testing$
              desc: the binary carries no test code
  exclusions:
    rules:
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)'

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
