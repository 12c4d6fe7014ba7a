# `goreleaser release --snapshot --clean` writes the archives and packages to dist/.
version: 2
project_name: terrace

env: [CGO_ENABLED=0]

before:
  hooks:
    - packaging/extras build

builds:
  - main: ./cmd/terrace
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/terrace/terrace/internal/cli.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - docs/*
      - {src: build/THIRD-PARTY-LICENSES, strip_parent: true}
      - {src: build/completions/*, dst: completions, strip_parent: true}

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: Terrace maintainers <maintainers@users.noreply.terrace.example>
    homepage: https://github.com/terrace/terrace
    section: database
    priority: optional
    mtime: "{{ .CommitDate }}"
    description: |-
      real-time analytical SQL database
      Terrace serves dashboards to many customers over data that keeps changing.
      It is one program that speaks PostgreSQL's dialect and protocol.
    dependencies: [adduser, init-system-helpers (>= 1.54)]
    recommends: [ca-certificates]
    contents:
      - {src: packaging/terrace.service, dst: /lib/systemd/system/terrace.service}
      # It may come to hold secrets, and only systemd reads it.
      - {src: packaging/terrace.env, dst: /etc/default/terrace, type: config|noreplace, file_info: {mode: 0o600}}
      - {src: build/completions/terrace.bash, dst: /usr/share/bash-completion/completions/terrace}
      - {src: build/completions/terrace.zsh, dst: /usr/share/zsh/vendor-completions/_terrace}
      - {src: build/completions/terrace.fish, dst: /usr/share/fish/vendor_completions.d/terrace.fish}
      - {src: packaging/deb/copyright, dst: /usr/share/doc/terrace/copyright}
      - {src: build/THIRD-PARTY-LICENSES, dst: /usr/share/doc/terrace/THIRD-PARTY-LICENSES}
      - {src: README.md, dst: /usr/share/doc/terrace/README.md}
      - {src: docs, dst: /usr/share/doc/terrace/docs}
    scripts:
      postinstall: packaging/deb/postinst
      preremove: packaging/deb/prerm
      postremove: packaging/deb/postrm
    deb:
      lintian_overrides:
        - statically-linked-binary
        # The release's notes list the changes.
        - no-changelog
        - non-standard-file-perm 0600 != 0644 [etc/default/terrace]

checksum:
  name_template: checksums.txt

release:
  github: {owner: terrace, name: terrace}
  draft: true
