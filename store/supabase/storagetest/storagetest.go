// Package storagetest stands in for Supabase Storage and its gateway. Like the
// real server it keeps buckets and objects in the project's database and acts
// there in the key's role, so grants, policies and triggers apply. It serves
// single objects and the list of buckets.
package storagetest

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/podwright/podwright/sql/pgtest"
)

// A Server is one project's Storage, on loopback.
type Server struct {
	URL        string // the project's, without /storage/v1
	ServiceKey string // sb_secret_…, good only in the apikey header
	AnonKey    string // a legacy key

	pool *pgxpool.Pool

	mu       sync.Mutex
	roles    map[string]string // by legacy key
	contents map[string][]byte // by version
	failures int
	failWith int
}

// New starts a server that ends with the test.
func New(t testing.TB, db *pgtest.DB) *Server {
	t.Helper()
	pool, err := pgxpool.New(t.Context(), db.SuperURL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	s := &Server{ServiceKey: "sb_secret_" + rand.Text(), pool: pool, roles: map[string]string{}, contents: map[string][]byte{}}
	s.AnonKey = s.LegacyKey("anon")
	mux := http.NewServeMux()
	mux.Handle("GET /storage/v1/bucket", s.serve(listBuckets))
	mux.Handle("POST /storage/v1/object/{bucket}/{name...}", s.serve(s.upload))
	mux.Handle("PUT /storage/v1/object/{bucket}/{name...}", s.serve(s.upload))
	mux.Handle("GET /storage/v1/object/{bucket}/{name...}", s.serve(s.download))
	mux.Handle("DELETE /storage/v1/object/{bucket}/{name...}", s.serve(remove))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// LegacyKey issues a key in the form of a JWT for a database role.
func (s *Server) LegacyKey(role string) string {
	encode := base64.RawURLEncoding.EncodeToString
	key := encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(`{"role":"`+role+`"}`)) + "." + rand.Text()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.roles[key] = role
	return key
}

// Fail answers the next n requests with an HTTP status; 540 is a paused
// project. A negative n fails them all, and 0 ends the failures.
func (s *Server) Fail(n, status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures, s.failWith = n, status
}

// Corrupt changes the bytes of every object kept so far.
func (s *Server) Corrupt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for version, data := range s.contents {
		s.contents[version] = append([]byte{'!'}, data...)
	}
}

// A refusal is the body of Storage's errors.
type refusal struct {
	Status  string `json:"statusCode"`
	Name    string `json:"error"`
	Message string `json:"message"`
	Code    string `json:"code"`
}

func (r refusal) Error() string { return r.Message }

func denied(message string) refusal { return refusal{"403", "Unauthorized", message, "AccessDenied"} }

type reply struct {
	contentType string
	body        []byte
}

func jsonReply(v any) reply {
	body, _ := json.Marshal(v)
	return reply{"application/json; charset=utf-8", body}
}

// serve runs a route in one transaction, in the caller's role.
func (s *Server) serve(route func(*http.Request, pgx.Tx) (reply, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if status := s.failure(); status != 0 {
			http.Error(w, "gateway error "+strconv.Itoa(status), status)
			return
		}
		var answer reply
		err := pgx.BeginFunc(r.Context(), s.pool, func(tx pgx.Tx) error {
			role, err := s.role(r)
			if err != nil {
				return err
			}
			if _, err := tx.Exec(r.Context(), "select set_config('role', $1, true)", role); err != nil {
				return err
			}
			answer, err = route(r, tx)
			return err
		})
		status := http.StatusOK
		if err != nil {
			status, answer = failed(err)
		}
		w.Header().Set("Content-Type", answer.contentType)
		w.WriteHeader(status)
		_, _ = w.Write(answer.body)
	}
}

func failed(err error) (int, reply) {
	if r, ok := errors.AsType[refusal](err); ok {
		return http.StatusBadRequest, jsonReply(r)
	}
	if pg, ok := errors.AsType[*pgconn.PgError](err); ok && pg.Code == "42501" {
		return http.StatusBadRequest, jsonReply(denied(pg.Message))
	}
	return http.StatusInternalServerError, jsonReply(refusal{"500", "DatabaseError", err.Error(), "DatabaseError"})
}

func (s *Server) failure() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failures == 0 {
		return 0
	}
	s.failures--
	return s.failWith
}

func (s *Server) role(r *http.Request) (string, error) {
	if r.Header.Get("apikey") == s.ServiceKey {
		return "service_role", nil
	}
	bearer, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !ok {
		return "", refusal{"400", "Error", "headers must have required property 'authorization'", "InvalidRequest"}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if role, ok := s.roles[bearer]; ok {
		return role, nil
	}
	return "", denied("Invalid Compact JWS")
}
