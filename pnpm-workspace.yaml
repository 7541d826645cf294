packages:
  - packages/*
  - apps/*

# Makes `pnpm demo` and `pnpm test` the only set-up a fresh clone needs.
verifyDepsBeforeRun: install
engineStrict: true
# pnpm 11 and later do not suit Node 20, so there is no point in offering them.
updateNotifier: false
# Lets scripts set environment variables the same way on Windows.
shellEmulator: true

# These work without their install scripts.
allowBuilds:
  esbuild: false
  "@google/genai": false
  koffi: false
  protobufjs: false
