package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/slack-go/slack"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/read"
)

// An unreadable is why a file will never be had, however often it is asked for.
type unreadable string

func (u unreadable) Error() string { return string(u) }

const (
	errFileSize  = unreadable("it is past the limit of 25 MB a file")
	errTotalSize = unreadable("it takes the message past the limit of 50 MB")
	errWithheld  = unreadable("it was deleted, or Slack does not let the app read it")
)

// download fetches a message's files, and says which cannot be had. After an
// error they may be asked for again.
func (a *App) download(ctx context.Context, files []slack.File) (got []connectors.File, missing string, err error) {
	if len(files) > read.MaxFiles {
		return nil, fmt.Sprintf("the message has %d files, past the limit of %d", len(files), read.MaxFiles), nil
	}
	var reasons []string
	room := read.MaxMailSize
	for _, f := range files {
		file, err := a.fetch(ctx, f, room)
		if why, final := errors.AsType[unreadable](err); final {
			reasons = append(reasons, fmt.Sprintf("%q could not be read: %s", cmp.Or(f.Name, f.ID), why))
			continue
		} else if err != nil {
			return nil, "", a.explain("download Slack file "+f.ID, err)
		}
		got, room = append(got, file), room-len(file.Data)
	}
	return got, strings.Join(reasons, "; "), nil
}

func (a *App) fetch(ctx context.Context, f slack.File, room int) (connectors.File, error) {
	if f.FileAccess == "check_file_info" { // all that an event in a shared channel says
		full, _, _, err := a.api.GetFileInfoContext(ctx, f.ID, 0, 0)
		if err != nil {
			return connectors.File{}, lasting(err)
		}
		f = *full
	}
	body := capped{room: read.MaxFileSize, full: errFileSize}
	if room < body.room && f.Size <= body.room {
		body = capped{room: room, full: errTotalSize}
	}
	address := cmp.Or(f.URLPrivateDownload, f.URLPrivate)
	switch u, err := url.Parse(address); {
	case address == "":
		return connectors.File{}, errWithheld
	case err != nil, f.IsExternal, !a.trusts(u):
		return connectors.File{}, lasting(errElsewhere)
	case f.Size > body.room:
		return connectors.File{}, body.full
	}
	if err := a.files.GetFileContext(ctx, address, &body); err != nil {
		return connectors.File{}, lasting(err)
	}
	return connectors.File{Name: cmp.Or(f.Name, f.ID), Media: f.Mimetype, Data: body.data}, nil
}

// lasting turns a failure that will not pass into an unreadable.
func lasting(err error) error {
	if errors.Is(err, errElsewhere) {
		return unreadable(errElsewhere.Error() + ", so upload the file itself")
	}
	switch status(err) {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusGone:
		return errWithheld
	}
	switch code(err) {
	case "file_not_found", "file_deleted", "not_visible", "access_denied":
		return errWithheld
	}
	if strings.Contains(err.Error(), "sign-in page") { // slack-go has no type for it
		return errWithheld
	}
	return err
}

// capped collects bytes up to a limit, whatever size the file claimed to be.
type capped struct {
	data []byte
	room int
	full unreadable
}

func (c *capped) Write(p []byte) (int, error) {
	if len(c.data)+len(p) > c.room {
		return 0, c.full
	}
	c.data = append(c.data, p...)
	return len(p), nil
}
