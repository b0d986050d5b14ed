version: 1
flows:
  remote: {connector: sqlite, dsn: warehouse.db, domains: [carrier], mode: append, from: {url: "${HUB_URL}", token: "${HUB_TOKEN}"}}
