package slack

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/slack-go/slack"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods/cases"
)

const (
	metadataType = "podwright_message"
	wholeLetter  = "whole-message.txt"
	filesAShare  = 10 // what Slack puts in one message
)

// Repeatable is false: posting has no idempotency key.
func (a *App) Repeatable(connectors.Message) bool { return false }

// Send posts m as a card, or overwrites the card that it replaces, and puts its
// files in the card's thread.
func (a *App) Send(ctx context.Context, m connectors.Message) (connectors.Sent, error) {
	at, err := a.destination(ctx, m)
	if err != nil {
		return connectors.Sent{}, err
	}
	c := newCard(m.Letter, m.Token)
	// Nobody sees uploaded bytes until they are shared, so they go first.
	staged, err := a.stage(ctx, m, c)
	if err != nil {
		return connectors.Sent{}, err
	}
	if at, err = a.put(ctx, at, c, m.Key, staged); err != nil {
		return connectors.Sent{}, err
	}
	if err = a.share(ctx, at, staged); err != nil {
		if m.Purpose == cases.SendDocument {
			return connectors.Sent{}, a.withdraw(ctx, at, m, err)
		}
		c.notices = []string{"The files for this message could not be attached. Ask the pod's owner for them."}
		if _, err := a.put(ctx, at, c, m.Key, nil); err != nil {
			return connectors.Sent{}, fmt.Errorf("%w: the card went without its files: %s", connectors.ErrUnknown, err.Error())
		}
	}
	return at.sent(), nil
}

func (p place) sent() connectors.Sent { return connectors.Sent{Editable: p.message(), Ref: p.thread()} }

func (a *App) destination(ctx context.Context, m connectors.Message) (place, error) {
	if known := cmp.Or(m.Replaces, m.Thread); known != "" {
		at, ok := parsePlace(known)
		if !ok || (at.ts != "") != (m.Replaces != "") {
			return place{}, fmt.Errorf("%w: %q is no place in Slack", connectors.ErrRefused, known)
		}
		return at, nil
	}
	if m.To == "" {
		return place{}, fmt.Errorf("%w: a Slack message needs a person to go to", connectors.ErrRefused)
	}
	u, err := a.member(ctx, m.To)
	if err != nil {
		return place{}, err
	}
	dm, _, _, err := a.api.OpenConversationContext(ctx, &slack.OpenConversationParameters{Users: []string{u.ID}})
	if err != nil {
		return place{}, unsent(a.explain("open a conversation with "+m.To, err))
	}
	if dm == nil {
		return place{}, errors.New("open a conversation with " + m.To + ": Slack named none")
	}
	return place{channel: dm.ID}, nil
}

// put posts the card, or overwrites it if at names a message. Its metadata
// names the last file, by which Find can tell whether all of them followed.
func (a *App) put(ctx context.Context, at place, c *card, key string, staged []slack.FileSummary) (place, error) {
	tag := slack.SlackMetadata{EventType: metadataType, EventPayload: map[string]any{"key": key}}
	if len(staged) > 0 {
		tag.EventPayload["file"] = staged[len(staged)-1].ID
	}
	options := append(inert(cmp.Or(c.letter.Subject, c.letter.Lead, "New message"), c.blocks()), slack.MsgOptionMetadata(tag))
	var err error
	switch {
	case at.ts != "":
		_, at.ts, _, err = a.api.UpdateMessageContext(ctx, at.channel, at.ts, options...)
	case at.root != "":
		options = append(options, slack.MsgOptionTS(at.root))
		fallthrough
	default:
		_, at.ts, err = a.api.PostMessageContext(ctx, at.channel, options...)
	}
	if err == nil && at.ts == "" {
		err = errors.New("the answer names no message")
	}
	if err != nil {
		return at, maybeSent(a.explain("post to Slack", err))
	}
	at.root = cmp.Or(at.root, at.ts)
	return at, nil
}

// stage uploads m's files. Only a document cannot go without one; any other
// card says what is missing.
func (a *App) stage(ctx context.Context, m connectors.Message, c *card) ([]slack.FileSummary, error) {
	files := m.Files
	if c.cut && m.Replaces == "" {
		files = append(slices.Clip(files), connectors.File{Name: wholeLetter, Data: []byte(wholeText(m.Letter))})
		c.notices = append(c.notices, "This card is shortened. All of it is in "+wholeLetter+", in the thread.")
	}
	var staged []slack.FileSummary
	for _, f := range files {
		id, err := a.upload(ctx, f)
		switch {
		case err == nil:
			staged = append(staged, slack.FileSummary{ID: id, Title: f.Name})
		case m.Purpose == cases.SendDocument:
			return nil, unsent(a.explain(fmt.Sprintf("upload %q to Slack", f.Name), err))
		default:
			c.notices = append(c.notices, clip(f.Name, 100)+" could not be attached. Ask the pod's owner for it.")
		}
	}
	return staged, nil
}

func (a *App) upload(ctx context.Context, f connectors.File) (id string, err error) {
	name := cmp.Or(f.Name, "file")
	var slot *slack.GetUploadURLExternalResponse
	err = patiently(ctx, func() (err error) {
		slot, err = a.api.GetUploadURLExternalContext(ctx, slack.GetUploadURLExternalParameters{FileName: name, FileSize: len(f.Data)})
		return err
	})
	if err != nil {
		return "", err
	}
	return slot.FileID, a.files.UploadToURL(ctx, slack.UploadToURLParameters{UploadURL: slot.UploadURL, Filename: name, Reader: bytes.NewReader(f.Data)})
}

func (a *App) share(ctx context.Context, at place, staged []slack.FileSummary) error {
	for files := range slices.Chunk(staged, filesAShare) {
		_, err := a.api.CompleteUploadExternalContext(ctx, slack.CompleteUploadExternalParameters{Files: files, Channel: at.channel, ThreadTimestamp: at.root})
		if err != nil {
			return maybeSent(a.explain("attach files in Slack", err))
		}
	}
	return nil
}

// withdraw takes back a card whose document surely did not follow it.
func (a *App) withdraw(ctx context.Context, at place, m connectors.Message, cause error) error {
	if errors.Is(cause, connectors.ErrUnknown) || m.Replaces != "" {
		return cause
	}
	_, _, err := a.api.DeleteMessageContext(ctx, at.channel, at.ts)
	if err != nil {
		return fmt.Errorf("%w (its card could not be taken back)", cause)
	}
	return cause
}

// Find looks for the card that carries m's key. One whose files did not follow
// it does not count.
func (a *App) Find(ctx context.Context, m connectors.Message) (connectors.Sent, bool, error) {
	me, err := a.whoami(ctx)
	if err != nil {
		return connectors.Sent{}, false, unsent(err)
	}
	at, err := a.destination(ctx, m)
	if err != nil {
		return connectors.Sent{}, false, err
	}
	var posted []slack.Msg
	if at.root != "" {
		posted, err = a.replies(ctx, at)
	} else {
		// Since is by our clock, and the history by Slack's.
		posted, err = a.history(ctx, at.channel, m.Since.Add(time.Until(me.now)-time.Hour))
	}
	if err != nil {
		return connectors.Sent{}, false, unsent(err)
	}
	for _, p := range posted {
		if !me.wrote(p) || p.Metadata.EventType != metadataType || p.Metadata.EventPayload["key"] != m.Key {
			continue
		}
		found := place{at.channel, cmp.Or(p.ThreadTimestamp, p.Timestamp), p.Timestamp}
		file, _ := p.Metadata.EventPayload["file"].(string)
		if whole, err := a.hasFile(ctx, found, file); err != nil {
			return connectors.Sent{}, false, unsent(err)
		} else if whole {
			return found.sent(), true, nil
		}
	}
	return connectors.Sent{}, false, nil
}

func (a *App) hasFile(ctx context.Context, at place, id string) (bool, error) {
	if id == "" {
		return true, nil
	}
	thread, err := a.replies(ctx, at)
	return slices.ContainsFunc(thread, func(m slack.Msg) bool {
		return slices.ContainsFunc(m.Files, func(f slack.File) bool { return f.ID == id })
	}), err
}
