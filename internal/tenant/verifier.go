package tenant

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"

	"github.com/xdg-go/scram"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/tenant/login"
)

// PostgreSQL's defaults.
const (
	iterations = 4096
	saltBytes  = 16
)

var (
	verifierForm = regexp.MustCompile(`^SCRAM-SHA-256\$([1-9]\d{0,8}):([^$]+)\$([^:]+):(.+)$`)
	md5Form      = regexp.MustCompile(`^md5[0-9a-f]{32}$`)
)

// NewVerifier returns the stored form of a password. Clients such as psql send
// that form themselves, and it is kept as it is. The empty password has none.
func NewVerifier(password string) (string, error) {
	if _, ok := parseVerifier(password); ok || password == "" {
		return password, nil
	}
	if md5Form.MatchString(password) {
		return "", pgerr.Unsupported("an MD5-encrypted password")
	}
	salt := make([]byte, saltBytes)
	rand.Read(salt)
	c, err := login.Derive(password, scram.KeyFactors{Salt: string(salt), Iters: iterations})
	if err != nil {
		return "", err
	}
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf("SCRAM-SHA-256$%d:%s$%s:%s", iterations, encode(salt), encode(c.StoredKey), encode(c.ServerKey)), nil
}

func parseVerifier(verifier string) (scram.StoredCredentials, bool) {
	match := verifierForm.FindStringSubmatch(verifier)
	if match == nil {
		return scram.StoredCredentials{}, false
	}
	count, err := strconv.Atoi(match[1])
	var fields [3][]byte
	for i := 0; i < len(fields) && err == nil; i++ {
		fields[i], err = base64.StdEncoding.DecodeString(match[2+i])
	}
	return scram.StoredCredentials{
		KeyFactors: scram.KeyFactors{Salt: string(fields[0]), Iters: count},
		StoredKey:  fields[1],
		ServerKey:  fields[2],
	}, err == nil && len(fields[1]) == sha256.Size && len(fields[2]) == sha256.Size
}

func decoy(secret, role string) scram.StoredCredentials {
	derive := func(purpose string) []byte {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(purpose + role))
		return mac.Sum(nil)
	}
	return scram.StoredCredentials{
		KeyFactors: scram.KeyFactors{Salt: string(derive("salt:")[:saltBytes]), Iters: iterations},
		StoredKey:  derive("stored:"),
		ServerKey:  derive("server:"),
	}
}
