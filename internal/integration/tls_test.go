//go:build integration

package integration

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTLS(t *testing.T) {
	certificate, key := selfSigned(t)
	s := serve(t, t.TempDir(), "--tls-cert", certificate, "--tls-key", key)
	url := s.url() + "?sslmode=verify-full&sslrootcert=" + certificate
	conn := connect(t, url)
	if _, ok := conn.PgConn().Conn().(*tls.Conn); !ok {
		t.Error("the connection is not encrypted")
	}
	expect(t, conn, 1, "SELECT 1")
	if got := psql(t, url, "SELECT 6 * 7;"); !strings.Contains(got, "\n42\n") {
		t.Errorf("psql wrote %s", got)
	}
}

// selfSigned returns the files of a new certificate for 127.0.0.1 and of its key.
func selfSigned(t *testing.T) (certificateFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "127.0.0.1"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	write := func(kind string, der []byte, err error) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		if err := errors.Join(err, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, privateErr := x509.MarshalPKCS8PrivateKey(key)
	return write("CERTIFICATE", certificate, certificateErr), write("PRIVATE KEY", private, privateErr)
}
