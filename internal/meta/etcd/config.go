package etcd

import (
	"crypto/tls"
	"slices"
	"strings"

	"go.etcd.io/etcd/client/pkg/v3/transport"

	"github.com/terrace/terrace/internal/pgerr"
)

// Config says how to reach etcd.
type Config struct {
	// Endpoints are each HOST:PORT, with or without http:// or https://.
	Endpoints []string
	// Name tells apart the stores in one etcd, which share no key.
	Name string
	// With any of these files, or any https endpoint, all endpoints take TLS.
	CAFile, CertFile, KeyFile string
	User, Password            string
}

// tls returns nil for none. It refuses the settings that clientv3 would ignore.
func (c Config) tls() (*tls.Config, error) {
	if (c.User == "") != (c.Password == "") {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "etcd's user and password go together")
	}
	if c.CAFile+c.CertFile+c.KeyFile == "" && !c.hasScheme("https") {
		return nil, nil
	}
	if c.hasScheme("http") {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "etcd is to be reached by TLS, but an http:// endpoint has no TLS")
	}
	config, err := transport.TLSInfo{TrustedCAFile: c.CAFile, CertFile: c.CertFile, KeyFile: c.KeyFile}.ClientConfig()
	if err != nil {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "invalid TLS settings for etcd: %w", err)
	}
	return config, nil
}

func (c Config) hasScheme(scheme string) bool {
	return slices.ContainsFunc(c.Endpoints, func(endpoint string) bool { return strings.HasPrefix(endpoint, scheme+"://") })
}
