package kafka

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
)

func sourceOf(connection string, options map[string]string) (*Source, error) {
	return New(&catalog.Subscription{Name: "s", Connection: connection, Publications: []string{"t"}, Options: options, Target: 1})
}

func TestConnections(t *testing.T) {
	for connection, want := range map[string]string{
		"kafka://a:1,[::1]:2/":                    "kafka://a:1,[::1]:2",
		"kafka://u:secret@a:1?sasl=PLAIN":         "kafka://a:1",
		"kafka://u:se@/?:secret@a:1?sasl=plain":   "kafka://a:1",
		"kafka://":                                "invalid connection",
		"kafka://a":                               "invalid connection",
		"kafka://:1":                              "invalid connection",
		"kafka://a:1/secret":                      "invalid connection",
		"kafka://u:secret":                        "invalid connection",
		"kafka://a:1?password=secret":             "unknown, empty or repeated",
		"kafka://u:secret@a:1":                    "needs sasl=",
		"kafka://u:secret%@a:1?sasl=plain":        "needs a user and a password",
		"kafka://a:1?sasl=plain":                  "needs a user and a password",
		"kafka://a:1?tls=yes":                     "must be true or false",
		"kafka://a:1?tls=false&ca_file=ca.pem":    "must be true or false",
		"kafka://a:1?tls=true&cert_file=cert.pem": "go together",
	} {
		var got string
		if s, err := sourceOf(connection, nil); err != nil {
			got = err.Error()
		} else {
			got = s.Address()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%s gives %q, want %q", connection, got, want)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for _, option := range []string{
		"format=avro", "start=", "start=-1", "start=now", "start=infinity", "key_format=x", "ignore_unknown=maybe", "same_types=true", "group=g",
		"encodings=x", `encodings={"a":"decimal x"}`,
	} {
		name, value, _ := strings.Cut(option, "=")
		if _, err := sourceOf("kafka://a:1", map[string]string{name: value}); !pgerr.Is(err, pgerr.InvalidParameterValue) && !pgerr.Is(err, pgerr.SyntaxError) {
			t.Errorf("%s gives %v", option, err)
		}
	}
}

// selfSigned returns a certificate for the loopback address, and a file that has it and its key.
func selfSigned(t *testing.T) (tls.Certificate, string) {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	file := filepath.Join(t.TempDir(), "both.pem")
	must(t, os.WriteFile(file, text, 0o600))
	certificate, err := tls.X509KeyPair(text, text)
	must(t, err)
	return certificate, file
}

func TestTLSAndSASL(t *testing.T) {
	t.Parallel()
	broker, brokerFile := selfSigned(t)
	client, clientFile := selfSigned(t)
	config := &tls.Config{Certificates: []tls.Certificate{broker}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	config.ClientCAs.AddCert(client.Leaf)
	cluster := newCluster(t, 1, kfake.TLS(config), kfake.EnableSASL(),
		kfake.Superuser("PLAIN", "u", "secret/%"), kfake.Superuser("SCRAM-SHA-256", "u", "secret/%"), kfake.Superuser("SCRAM-SHA-512", "u", "secret/%"))
	own := fmt.Sprintf("&cert_file=%s&key_file=%[1]s", clientFile)
	for name, test := range map[string]struct {
		password, query, want string
		lasting               bool
	}{
		"plain":          {"secret%2F%25", "sasl=plain&ca_file=" + brokerFile + own, "", false},
		"scram-sha-256":  {"secret%2F%25", "sasl=scram-sha-256&ca_file=" + brokerFile + own, "", false},
		"scram-sha-512":  {"secret%2F%25", "sasl=scram-sha-512&ca_file=" + brokerFile + own, "", false},
		"wrong password": {"secret", "sasl=scram-sha-256&ca_file=" + brokerFile + own, "could not connect", false},
		"another CA":     {"secret%2F%25", "sasl=plain&ca_file=" + clientFile + own, "unknown authority", true},
		"no file":        {"secret%2F%25", "sasl=plain&ca_file=" + brokerFile + "x", "could not read ca_file", true},
		"no certificate": {"secret%2F%25", "sasl=plain&ca_file=" + brokerFile, "could not connect", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, cluster, 0, nil)
			sub := *h.config.Subscription
			sub.Connection = fmt.Sprintf("kafka://u:%s@%s?%s", test.password, cluster.ListenAddrs()[0], test.query)
			h.config.Subscription = &sub
			switch err := h.source().Check(t.Context()); {
			case err == nil && test.want == "":
				h.run()
				h.await("a connection", func() bool { return h.config.Monitor.Status().Connected })
			case err == nil || test.want == "" || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "secret") || feed.IsLasting(err) != test.lasting:
				t.Errorf("got %v (lasting: %t)", err, feed.IsLasting(err))
			}
		})
	}
}

// Kafka answers a wrong password with an error, where kfake only closes the connection.
func TestAWrongPasswordPauses(t *testing.T) {
	t.Parallel()
	cluster := newCluster(t, 1, kfake.EnableSASL(), kfake.Superuser("PLAIN", "u", "right"))
	cluster.ControlKey(int16(kmsg.SASLAuthenticate), func(request kmsg.Request) (kmsg.Response, error, bool) {
		cluster.KeepControl()
		response := request.ResponseKind().(*kmsg.SASLAuthenticateResponse)
		response.ErrorCode = kerr.SaslAuthenticationFailed.Code
		return response, nil, true
	})
	h := newHarness(t, cluster, 0, nil)
	sub := *h.config.Subscription
	sub.Connection = "kafka://u:wrong@" + cluster.ListenAddrs()[0] + "?sasl=plain"
	h.config.Subscription = &sub
	h.run()
	h.fails(true, "SASL_AUTHENTICATION_FAILED")
}
