package slack

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/slack-go/slack"
)

const pageSize = 200

// pages gathers all the pages of a listing.
func pages[T any](ctx context.Context, read func(cursor string) (page []T, next string, err error)) ([]T, error) {
	var all []T
	for cursor := ""; ; {
		err := patiently(ctx, func() error {
			page, next, err := read(cursor)
			if err == nil {
				all, cursor = append(all, page...), next
			}
			return err
		})
		if err != nil || cursor == "" {
			return all, err
		}
	}
}

// conversations lists where the app is a member.
func (a *App) conversations(ctx context.Context) ([]slack.Channel, error) {
	all, err := pages(ctx, func(cursor string) ([]slack.Channel, string, error) {
		return a.api.GetConversationsForUserContext(ctx, &slack.GetConversationsForUserParameters{
			Types: []string{"im", "mpim", "private_channel", "public_channel"}, Cursor: cursor, Limit: pageSize})
	})
	return all, a.explain("list Slack conversations", err)
}

// history gives a conversation's top-level messages, oldest first.
func (a *App) history(ctx context.Context, channel string, since time.Time) ([]slack.Msg, error) {
	all, err := pages(ctx, func(cursor string) ([]slack.Message, string, error) {
		r, err := a.api.GetConversationHistoryContext(ctx, &slack.GetConversationHistoryParameters{
			ChannelID: channel, Oldest: stamp(since), Inclusive: true, Cursor: cursor, Limit: pageSize, IncludeAllMetadata: true})
		if err != nil {
			return nil, "", err
		}
		return r.Messages, r.ResponseMetaData.NextCursor, nil
	})
	return inOrder(all), a.explain("read Slack conversation "+channel, err)
}

// replies gives a whole thread, oldest first.
func (a *App) replies(ctx context.Context, at place) ([]slack.Msg, error) {
	all, err := pages(ctx, func(cursor string) ([]slack.Message, string, error) {
		page, _, next, err := a.api.GetConversationRepliesContext(ctx, &slack.GetConversationRepliesParameters{
			ChannelID: at.channel, Timestamp: at.root, Cursor: cursor, Limit: pageSize, IncludeAllMetadata: true})
		return page, next, err
	})
	return inOrder(all), a.explain("read Slack thread "+at.thread(), err)
}

func inOrder(messages []slack.Message) []slack.Msg {
	sorted := make([]slack.Msg, len(messages))
	for i, m := range messages {
		sorted[i] = m.Msg
	}
	slices.SortFunc(sorted, func(a, b slack.Msg) int { return strings.Compare(a.Timestamp, b.Timestamp) })
	return sorted
}
