version: "2"

run:
  relative-path-mode: gomod

formatters:
  enable: [gofmt]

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
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoglobals
    - gochecknoinits
    - gocritic
    - misspell
    - nilnesserr
    - noctx
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usetesting
    - wastedassign
    - whitespace

  exclusions:
    rules:
      # These packages are given their clock and their randomness, so that a simulation can replay them.
      - linters: [forbidigo]
        path-except: ^internal/(model|golden|match|engine|ingest|deliver|flow)/
      # A test may share a database server or a fixture, and may read the clock.
      - linters: [gochecknoglobals, forbidigo]
        path: _test\.go$

  settings:
    errcheck:
      # Where these fail, there is nobody left to tell.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]

    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTicker|NewTimer)$
          msg: use the engine's clock, and leave waiting to the runner
        - pattern: ^rand\.[A-Za-z0-9]+$
          pkg: ^(crypto/rand|math/rand(/v2)?)$
          msg: equal inputs must give equal decisions

    misspell:
      # SQLite's own spelling of a type, and a typing error that tests make on purpose.
      ignore-rules: [doub, nmae]

    nolintlint:
      require-explanation: true
      require-specific: true

    revive:
      enable-default-rules: true
      rules:
        - name: early-return
        - name: redundant-import-alias
        - name: unconditional-recursion
        - name: use-any
        - name: useless-break
        - name: waitgroup-by-value

    depguard:
      rules:
        contract:
          files: ['${base-path}/connector/**']
          list-mode: strict
          allow: [$gostd, github.com/syncline/syncline/connector]

        leaf:
          files: ['**/internal/{xmltext,numeral,suggest,post,match,formula,checksum}/**', '!$test']
          deny:
            - {pkg: github.com/syncline/syncline, desc: any package may import this one}

        workbook:
          files: ['**/internal/workbook/**', '!$test']
          list-mode: strict
          allow:
            - $gostd
            - github.com/cockroachdb/apd/v3
            - github.com/syncline/syncline/internal/formula
            - github.com/syncline/syncline/internal/numeral
            - github.com/syncline/syncline/internal/spool
            - github.com/syncline/syncline/internal/suggest

        pure:
          files: ['**/internal/{model,golden,match,channel,message,change}/**', '!$test']
          deny:
            - {pkg: database, desc: &pure the core does no I/O}
            - {pkg: io/, desc: *pure }
            - {pkg: log, desc: *pure }
            - {pkg: net$, desc: *pure }
            - {pkg: net/http, desc: *pure }
            - {pkg: os, desc: *pure }
            - {pkg: path/filepath, desc: *pure }
            - {pkg: syscall, desc: *pure }

        tests-only:
          files: ['!$test', '!**/internal/{sim,dbtest,broker/brokertest}/**', '!${base-path}/bench/*.go']
          deny:
            - {pkg: github.com/syncline/syncline/internal/api/apitest, desc: only tests may import it}
            - {pkg: github.com/syncline/syncline/internal/broker/brokertest, desc: only tests may import it}
            - {pkg: github.com/syncline/syncline/internal/console/browsertest, desc: only tests may import it}
            - {pkg: github.com/syncline/syncline/internal/dbtest, desc: &tests only tests may import it}
            - {pkg: github.com/syncline/syncline/internal/porttest, desc: *tests }
            - {pkg: github.com/syncline/syncline/internal/sim, desc: *tests }
            - {pkg: github.com/syncline/syncline/internal/connectors/rest/resttest, desc: *tests }
            - {pkg: github.com/syncline/syncline/internal/connectors/salesforce/salesforcetest, desc: *tests }
            - {pkg: github.com/syncline/syncline/internal/connectors/netsuite/netsuitetest, desc: *tests }

        entry-point:
          files: ['!$test', '!${base-path}/cmd/**', '!**/examples/**']
          deny:
            - {pkg: github.com/syncline/syncline$, desc: only a main package may import it}

        # The layers, from the top. Each rule lists the packages that may import its layer, so a new
        # package must take its place here. A test may import any layer.
        connectors:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,connectors}/**'
            - '!**/internal/api/apitest/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/connectors, desc: &upward imports point downward only}
        cli:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/cli, desc: *upward }
        demo:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,console,demo}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/demo, desc: *upward }
        console:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,console,api}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/console, desc: *upward }
            - {pkg: github.com/syncline/syncline/internal/api, desc: *upward }
        auth:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,demo,console,api,auth}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/auth, desc: *upward }
        hub:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,demo,console,api,auth,hub}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/hub, desc: *upward }
        services:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,demo,console,api,auth,hub,enrich,alert,metrics}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/enrich, desc: *upward }
            - {pkg: github.com/syncline/syncline/internal/alert, desc: *upward }
            - {pkg: github.com/syncline/syncline/internal/metrics, desc: *upward }
        ops:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,demo,console,api,auth,hub,enrich,alert,metrics,ops,feed,query,search}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/ops, desc: *upward }
            - {pkg: github.com/syncline/syncline/internal/openid, desc: *upward }
            - {pkg: github.com/syncline/syncline/internal/feed, desc: *upward }
            - {pkg: github.com/syncline/syncline/internal/query, desc: *upward }
            - {pkg: github.com/syncline/syncline/internal/search, desc: *upward }
        deliver:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,demo,console,api,auth,hub,enrich,alert,metrics,ops,feed,query,search,deliver,stream,consumer,flow}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/deliver, desc: *upward }
            - {pkg: github.com/syncline/syncline/internal/stream, desc: *upward }
            - {pkg: github.com/syncline/syncline/internal/consumer, desc: *upward }
            - {pkg: github.com/syncline/syncline/internal/flow, desc: *upward }
        ingest:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,demo,console,api,auth,hub,enrich,alert,metrics,ops,feed,query,search,deliver,stream,consumer,flow,ingest}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/ingest, desc: *upward }
        engine:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,demo,console,api,auth,hub,enrich,alert,metrics,ops,feed,query,search,deliver,stream,consumer,flow,ingest,engine}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/engine, desc: *upward }
        store:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,demo,console,api,auth,hub,enrich,alert,metrics,ops,feed,query,search,deliver,stream,consumer,flow,ingest,engine,store}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/store, desc: *upward }
        config:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,demo,console,api,auth,hub,enrich,alert,metrics,ops,feed,query,search,deliver,stream,consumer,flow,ingest,engine,store,openid,config}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/config, desc: *upward }
        golden:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,demo,console,api,auth,hub,enrich,alert,metrics,ops,feed,query,search,deliver,stream,consumer,flow,ingest,engine,store,config,channel,golden}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/golden, desc: *upward }
        model:
          files:
            - '!$test'
            - '!${base-path}/*.go'
            - '!**/internal/{sim,cli,demo,console,api,auth,hub,enrich,alert,metrics,ops,feed,query,search,deliver,stream,consumer,flow,ingest,engine,store,config,channel,golden,message,change,warehouse,model}/**'
          deny:
            - {pkg: github.com/syncline/syncline/internal/model, desc: *upward }
