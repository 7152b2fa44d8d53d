version: 2
project_name: podwright

before:
  hooks:
    - "{{ if .IsSnapshot }}true{{ else }}scripts/vulncheck{{ end }}"
    - scripts/completions

builds:
  - main: ./cmd/podwright
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: ["-s -w -X main.releaseVersion=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    files: [LICENSE, README.md, CHANGELOG.md, docs/*, deploy/*, completions/*]

checksum:
  name_template: checksums.txt

# CHANGELOG.md says what changed.
changelog:
  disable: true

release:
  github: {owner: podwright, name: podwright}
  draft: true
