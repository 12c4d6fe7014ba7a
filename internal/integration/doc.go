// Package integration tests the terrace binary from outside, with real clients.
// Its tests need the build tag "integration", and psql, etcd, weed and curl on the PATH.
package integration
