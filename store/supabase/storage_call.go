package supabase

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"

	supabasego "github.com/supabase-community/supabase-go"

	"github.com/podwright/podwright/store"
)

const (
	storageAttempts     = 4
	storageTimeout      = 2 * time.Minute // for each attempt
	statusProjectPaused = 540             // from Supabase's gateway
	pausedProjectRemedy = "a free project pauses after a week idle: restore it in Supabase's dashboard"
)

// call retries what may pass. That is safe, as a name only ever has one content.
func (f *Files) call(ctx context.Context, method string, shelf store.Shelf, hash string, body []byte) ([]byte, error) {
	target := f.url + "/storage/v1/object/" + url.PathEscape(f.buckets[shelf]) + "/" + hash
	for attempt := 1; ; attempt++ {
		data, err := f.attempt(ctx, method, target, body)
		if err == nil || attempt == storageAttempts || !storageMayRecover(err) {
			return data, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(25 * time.Millisecond << (2 * (attempt - 1))):
		}
	}
}

func (f *Files) attempt(ctx context.Context, method, target string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, storageTimeout)
	defer cancel()
	session, err := f.session()
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	resp, err := session.Do(req)
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return nil, fmt.Errorf("%w: check SUPABASE_URL. If it is right, the project may be paused; %s", lookup, pausedProjectRemedy)
	}
	if err != nil {
		return nil, fmt.Errorf("reach Storage at SUPABASE_URL: %w", err)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxObjectSize+1))
	if err != nil {
		return nil, err
	}
	return data, f.refusal(method, resp.StatusCode, data)
}

// session returns the HTTP client of a new supabase-go client: new, because
// its headers are shared and stick. Its own methods would follow a redirect
// with the key, drop an error's status and read without bound, and no option
// changes that, so we reach for the field.
func (f *Files) session() (*http.Client, error) {
	client, err := supabasego.NewClient(f.url, f.key, &supabasego.ClientOptions{
		Headers: map[string]string{"Content-Type": "application/octet-stream"},
	})
	if err != nil {
		return nil, err
	}
	field := reflect.ValueOf(client.Storage).Elem().FieldByName("session")
	if !field.IsValid() || field.Type() != reflect.TypeFor[http.Client]() {
		return nil, errors.New("this build's storage-go cannot be kept from following redirects: build with v0.8.1")
	}
	session := (*http.Client)(field.Addr().UnsafePointer())
	session.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return session, nil
}

// A storageRefusal is an answer other than success.
type storageRefusal struct {
	status        int // the real one, which Storage puts in the body of a 400
	code, message string
}

func (f *Files) refusal(method string, status int, body []byte) error {
	var answer struct{ StatusCode, Code, Message, Key string }
	if status == http.StatusOK && method != http.MethodPost {
		return nil
	}
	_ = json.Unmarshal(body, &answer) // a gateway's errors need not be JSON
	if status == http.StatusOK && answer.Key != "" {
		return nil
	}
	if inner, err := strconv.Atoi(answer.StatusCode); err == nil {
		status = inner
	}
	return &storageRefusal{status, answer.Code, strings.ReplaceAll(answer.Message, f.key, "[key]")}
}

func (r *storageRefusal) Is(target error) bool {
	return target == store.ErrNotFound && (r.code == "NoSuchKey" || r.message == "Object not found")
}

func (r *storageRefusal) Error() string {
	said := fmt.Sprintf("Storage answered %d %.200q", r.status, cmp.Or(r.message, http.StatusText(r.status)))
	switch {
	case r.Is(store.ErrNotFound):
		return store.ErrNotFound.Error()
	case r.status == statusProjectPaused:
		return "the project is paused; " + pausedProjectRemedy
	case r.code == "NoSuchBucket" || r.message == "Bucket not found":
		return "the bucket is missing: run podwright provision supabase, and check that SUPABASE_URL and SUPABASE_SERVICE_KEY are of the database's project"
	case r.status == http.StatusUnauthorized || strings.Contains(r.message, "JW") || strings.Contains(r.message, "signature") || strings.Contains(r.message, "row-level"):
		return said + ": the key is not this project's secret key; " + storageKeyRemedy
	case r.status == http.StatusRequestEntityTooLarge:
		return said + ": raise the file size limit in the project's Storage settings"
	case r.status < http.StatusBadRequest || r.status == http.StatusNotFound:
		return said + ": this is not the project's own address; " + storageURLRemedy
	}
	return said
}

// storageStatus returns 0 unless Storage refused.
func storageStatus(err error) int {
	if r, ok := errors.AsType[*storageRefusal](err); ok {
		return r.status
	}
	return 0
}

func storageMayRecover(err error) bool {
	switch status := storageStatus(err); status {
	case 0, http.StatusRequestTimeout, http.StatusLocked, http.StatusTooManyRequests:
		return true
	default:
		return status >= http.StatusInternalServerError && status != statusProjectPaused
	}
}
