"""The steps that join readers, translators and verifiers: resolving inputs, routes, running and checking."""
