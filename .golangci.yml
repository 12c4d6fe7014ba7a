version: "2"

run:
  build-tags: [integration]
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - godox
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    depguard:
      rules:
        unsafe:
          files: [$all, "!**/internal/{vector,kernel,memory,storage/cache}/**"]
          deny:
            - {pkg: unsafe, desc: "only vector, kernel, memory and the column cache may use it"}

        test-support:
          files: [$all, "!$test"]
          deny:
            - {pkg: github.com/terrace/terrace/internal/sqltest, desc: it is for tests}

        # Imports point down. The layers follow from the top, and each is closed
        # to all but itself and those before it. Tests may import any layer.
        doors:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/cli, desc: imports point down}
            - {pkg: github.com/terrace/terrace/internal/pgwire, desc: imports point down}
            - {pkg: github.com/terrace/terrace/internal/httpapi, desc: imports point down}
            - {pkg: github.com/terrace/terrace/internal/console, desc: imports point down}
        session:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/session, desc: imports point down}
        cluster:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/cluster, desc: imports point down}
        ingest:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/ingest, desc: imports point down}
        system:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/sql/system, desc: imports point down}
        worker:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/worker, desc: imports point down}
        exec:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker,exec}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/exec, desc: imports point down}
        bind:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker,exec,sql/bind}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/sql/bind, desc: imports point down}
        optimize:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker,exec,sql/bind,sql/optimize,sql/explain}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/sql/optimize, desc: imports point down}
            - {pkg: github.com/terrace/terrace/internal/sql/explain, desc: imports point down}
        storage:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker,exec,sql/bind,sql/optimize,sql/explain,storage}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/storage, desc: imports point down}
        eval:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/eval, desc: imports point down}
        plan:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/sql/plan, desc: imports point down}
        function:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan,sql/function}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/sql/function, desc: imports point down}
        tenant:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan,sql/function,tenant}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/tenant, desc: imports point down}
        catalog:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan,sql/function,tenant,catalog}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/catalog, desc: imports point down}
        parse:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan,sql/function,tenant,catalog,sql/parse}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/sql/parse, desc: imports point down}
        seams:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,cluster,ingest,sql/system,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan,sql/function,tenant,catalog,sql/parse,meta,blob}/**"
          deny:
            - {pkg: github.com/terrace/terrace/internal/meta, desc: imports point down}
            - {pkg: github.com/terrace/terrace/internal/blob, desc: imports point down}
