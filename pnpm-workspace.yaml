packages:
  - packages/*
allowBuilds:
  cbor-extract: false
  esbuild: false
