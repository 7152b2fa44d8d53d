// Package webhook takes requests in over HTTP and posts issued cases out, both
// signed as Standard Webhooks.
package webhook

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strings"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	secretPrefix = "whsec_"
	minKey       = 16 // bytes, for a secret that guards the pod
)

// NewSecret returns a new random secret.
func NewSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return secretPrefix + base64.StdEncoding.EncodeToString(key)
}

// signer reads a secret whose key has at least this many bytes.
func signer(variable, secret string, least int) (*standard.Webhook, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, secretPrefix))
	if err != nil || len(key) == 0 {
		return nil, fmt.Errorf("%s is not %s followed by base64: make one with podwright connect", variable, secretPrefix)
	}
	if len(key) < least {
		return nil, fmt.Errorf("%s holds fewer than %d bytes, so it could be guessed: make one with podwright connect", variable, least)
	}
	return standard.NewWebhookRaw(key)
}
