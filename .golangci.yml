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
          files: [$all, "!$test", "!**/internal/sqltest/**"]
          deny:
            - {pkg: github.com/terrace/terrace/internal/sqltest, desc: it is for tests}
            - {pkg: github.com/terrace/terrace/internal/servicetest, desc: it is for tests}

        # Imports point down. The layers follow from the top, and each is closed
        # to all but itself and those before it. Tests may import any layer.
        doors:
          files: [&all "**/internal/**", "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console}/**"]
          deny:
            - pkg: github.com/terrace/terrace/internal/cli
            - pkg: github.com/terrace/terrace/internal/pgwire
            - pkg: github.com/terrace/terrace/internal/httpapi
            - pkg: github.com/terrace/terrace/internal/console
        session:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/session]
        metrics:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/metrics]
        cluster:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/cluster]
        system:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/sql/system]
        subscription:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/subscription]
        feed:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/feed]
        ingest:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/ingest]
        worker:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/worker]
        exec:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker,exec}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/exec]
        bind:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker,exec,sql/bind}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/sql/bind]
        optimize:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker,exec,sql/bind,sql/optimize,sql/explain}/**"]
          deny:
            - pkg: github.com/terrace/terrace/internal/sql/optimize
            - pkg: github.com/terrace/terrace/internal/sql/explain
        storage:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker,exec,sql/bind,sql/optimize,sql/explain,storage}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/storage]
        eval:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/eval]
        plan:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/sql/plan]
        function:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan,sql/function}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/sql/function]
        tenant:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan,sql/function,tenant}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/tenant]
        catalog:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan,sql/function,tenant,catalog}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/catalog]
        parse:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan,sql/function,tenant,catalog,sql/parse}/**"]
          deny: [pkg: github.com/terrace/terrace/internal/sql/parse]
        seams:
          files: [*all, "!$test", "!**/internal/{sqltest,cli,pgwire,httpapi,console,session,metrics,cluster,sql/system,subscription,feed,ingest,worker,exec,sql/bind,sql/optimize,sql/explain,storage,eval,sql/plan,sql/function,tenant,catalog,sql/parse,meta,blob,rpc}/**"]
          deny:
            - pkg: github.com/terrace/terrace/internal/meta
            - pkg: github.com/terrace/terrace/internal/blob
            - pkg: github.com/terrace/terrace/internal/rpc
