package storagetest

import (
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"path"
	"regexp"
	"slices"

	"github.com/jackc/pgx/v5"
)

const projectSizeLimit = 50 << 20

var (
	validKey = regexp.MustCompile(`^[\w/!.*'() &$@=;:+,?-]+$`)

	errNoBucket  = refusal{"404", "Bucket not found", "Bucket not found", "NoSuchBucket"}
	errNoObject  = refusal{"404", "not_found", "Object not found", "NoSuchKey"}
	errDuplicate = refusal{"409", "Duplicate", "The resource already exists", "KeyAlreadyExists"}
	errTooLarge  = refusal{"413", "Payload too large", "The object exceeded the maximum allowed size", "EntityTooLarge"}
)

func listBuckets(r *http.Request, tx pgx.Tx) (reply, error) {
	list := jsonReply(nil)
	err := tx.QueryRow(r.Context(), "select coalesce(json_agg(b), '[]')::text from storage.buckets b").Scan(&list.body)
	return list, err
}

type bucket struct {
	sizeLimit int64
	types     []string
}

// findBucket looks as the server itself, then returns to the caller's role.
func findBucket(r *http.Request, tx pgx.Tx) (b bucket, err error) {
	var role string
	batch := &pgx.Batch{}
	batch.Queue("select current_user::text").QueryRow(func(row pgx.Row) error { return row.Scan(&role) })
	batch.Queue("set local role supabase_storage_admin")
	if err := tx.SendBatch(r.Context(), batch).Close(); err != nil {
		return b, err
	}
	err = tx.QueryRow(r.Context(), "select least(file_size_limit, $2), allowed_mime_types from storage.buckets where id = $1",
		r.PathValue("bucket"), projectSizeLimit).Scan(&b.sizeLimit, &b.types)
	if errors.Is(err, pgx.ErrNoRows) {
		return b, errNoBucket
	}
	if err == nil {
		_, err = tx.Exec(r.Context(), "select set_config('role', $1, true)", role)
	}
	return b, err
}

func (b bucket) admit(r *http.Request) ([]byte, error) {
	if name := r.PathValue("name"); !validKey.MatchString(name) {
		return nil, refusal{"400", "InvalidKey", "Invalid key: " + name, "InvalidKey"}
	}
	kind := r.Header.Get("Content-Type")
	if len(b.types) > 0 && !slices.ContainsFunc(b.types, func(pattern string) bool {
		ok, _ := path.Match(pattern, kind)
		return ok
	}) {
		return nil, refusal{"415", "invalid_mime_type", "mime type " + kind + " is not supported", "InvalidMimeType"}
	}
	data, err := io.ReadAll(io.LimitReader(r.Body, b.sizeLimit+1))
	if int64(len(data)) > b.sizeLimit {
		return nil, errTooLarge
	}
	return data, err
}

// upload checks for a duplicate and then upserts, so it races as the real one does.
func (s *Server) upload(r *http.Request, tx pgx.Tx) (reply, error) {
	b, err := findBucket(r, tx)
	if err != nil {
		return reply{}, err
	}
	data, err := b.admit(r)
	if err != nil {
		return reply{}, err
	}
	if r.Method == http.MethodPost && r.Header.Get("x-upsert") != "true" {
		if _, _, err := findObject(r, tx); err == nil {
			return reply{}, errDuplicate
		} else if !errors.Is(err, errNoObject) {
			return reply{}, err
		}
	}
	var id string
	version := rand.Text()
	err = tx.QueryRow(r.Context(), `
		insert into storage.objects (bucket_id, name, version, metadata)
		values ($1, $2, $3, jsonb_build_object('mimetype', $4::text, 'size', $5::bigint))
		on conflict (bucket_id, name) do update set version = excluded.version, metadata = excluded.metadata
		returning id::text`, r.PathValue("bucket"), r.PathValue("name"), version, r.Header.Get("Content-Type"), len(data)).Scan(&id)
	if err != nil {
		return reply{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.contents[version] = data
	return jsonReply(map[string]string{"Key": r.PathValue("bucket") + "/" + r.PathValue("name"), "Id": id}), nil
}

func findObject(r *http.Request, tx pgx.Tx) (version, kind string, err error) {
	err = tx.QueryRow(r.Context(), `select coalesce(version, ''), coalesce(metadata->>'mimetype', '')
		from storage.objects where bucket_id = $1 and name = $2`, r.PathValue("bucket"), r.PathValue("name")).Scan(&version, &kind)
	if errors.Is(err, pgx.ErrNoRows) {
		err = errNoObject
	}
	return version, kind, err
}

func (s *Server) download(r *http.Request, tx pgx.Tx) (reply, error) {
	if _, err := findBucket(r, tx); err != nil {
		return reply{}, err
	}
	version, kind, err := findObject(r, tx)
	if err != nil {
		return reply{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	data, ok := s.contents[version]
	if !ok {
		return reply{}, errors.New("the object has a row but no bytes")
	}
	return reply{kind, data}, nil
}

func remove(r *http.Request, tx pgx.Tx) (reply, error) {
	tag, err := tx.Exec(r.Context(), "delete from storage.objects where bucket_id = $1 and name = $2", r.PathValue("bucket"), r.PathValue("name"))
	if err == nil && tag.RowsAffected() == 0 {
		err = errNoObject
	}
	return jsonReply(map[string]string{"message": "Successfully deleted"}), err
}
