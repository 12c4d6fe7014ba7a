package kafka

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

const scheme = "kafka://"

// connection says how to reach a cluster.
type connection struct {
	brokers                   []string
	sasl                      sasl.Mechanism
	tls                       bool
	caFile, certFile, keyFile string
}

// parseConnection quotes nothing in its errors, since a password may be in the wrong place.
func parseConnection(text string) (c connection, err error) {
	rest, hasScheme := strings.CutPrefix(text, scheme)
	// The last @ counts, so that no part of a password is ever taken for a broker.
	at := strings.LastIndexByte(rest, '@')
	login := rest[:max(at, 0)]
	brokers, query, _ := strings.Cut(rest[at+1:], "?")
	c.brokers = strings.Split(strings.TrimSuffix(brokers, "/"), ",")
	parameters, err := url.ParseQuery(query)
	if err != nil || !hasScheme || !areAddresses(c.brokers) {
		return c, invalid("invalid connection to Kafka").WithHint("Write kafka://[USER:PASSWORD@]HOST:PORT[,HOST:PORT...][?NAME=VALUE&...].")
	}
	var mechanism, secure string
	known := map[string]*string{"sasl": &mechanism, "tls": &secure, "ca_file": &c.caFile, "cert_file": &c.certFile, "key_file": &c.keyFile}
	for name, values := range parameters {
		if known[name] == nil || len(values) > 1 || values[0] == "" {
			return c, invalid("the connection has an unknown, empty or repeated parameter").WithHint("Use sasl, tls, ca_file, cert_file and key_file.")
		}
		*known[name] = values[0]
	}
	hasFiles := c.caFile+c.certFile+c.keyFile != ""
	switch c.tls = secure == "true" || hasFiles; {
	case secure != "" && secure != strconv.FormatBool(c.tls):
		return c, invalid("the connection's tls must be true or false, and true if it names a file")
	case (c.certFile == "") != (c.keyFile == ""):
		return c, invalid("the connection's cert_file and key_file go together")
	case login != "" || mechanism != "":
		c.sasl, err = parseLogin(login, mechanism)
	}
	return c, err
}

func areAddresses(brokers []string) bool {
	for _, broker := range brokers {
		host, port, _ := net.SplitHostPort(broker)
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 || host == "" {
			return false
		}
	}
	return true
}

func parseLogin(login, mechanism string) (sasl.Mechanism, error) {
	user, password, _ := strings.Cut(login, ":")
	user, _ = url.PathUnescape(user)
	if password, _ = url.PathUnescape(password); user == "" || password == "" {
		return nil, invalid("SASL needs a user and a password").WithHint("Write kafka://USER:PASSWORD@HOST:PORT, with %%25 for a percent sign.")
	}
	switch strings.ToLower(mechanism) {
	case "plain":
		return plain.Auth{User: user, Pass: password}.AsMechanism(), nil
	case "scram-sha-256":
		return scram.Auth{User: user, Pass: password}.AsSha256Mechanism(), nil
	case "scram-sha-512":
		return scram.Auth{User: user, Pass: password}.AsSha512Mechanism(), nil
	}
	return nil, invalid("a connection with a user needs sasl=plain, sasl=scram-sha-256 or sasl=scram-sha-512")
}

// tlsConfig reads the files anew, so that a renewed certificate counts from the next attempt on.
func (c *connection) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{}
	if c.caFile != "" {
		text, err := os.ReadFile(c.caFile)
		if err != nil {
			return nil, invalid("could not read ca_file: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, invalid(`ca_file "%s" holds no certificate in PEM`, c.caFile)
		}
	}
	if c.certFile != "" {
		certificate, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
		if err != nil {
			return nil, invalid("could not read cert_file and key_file: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}
