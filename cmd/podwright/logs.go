package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
)

const (
	logFormatSetting = "PODWRIGHT_LOG_FORMAT"
	logLevelSetting  = "PODWRIGHT_LOG_LEVEL"
)

// logging runs do with the daemon's log. In JSON, all else that is said on
// stderr goes through that log too, the last error included.
func (a *app) logging(format, level string, do func(*slog.Logger) error) error {
	s, _ := a.loadSettings() // do meets a faulty .env for itself, once there is a log to say so in
	var least slog.LevelVar
	options := &slog.HandlerOptions{Level: &least}
	var log *slog.Logger
	switch format = cmp.Or(format, s.get(logFormatSetting), "text"); strings.ToLower(format) {
	case "text":
		log = slog.New(slog.NewTextHandler(a.err, options))
	case "json":
		log = slog.New(slog.NewJSONHandler(a.err, options))
		a.err = logLines{log, slog.LevelInfo}
		defer func() { a.err = logLines{log, slog.LevelError} }()
	default:
		return fmt.Errorf("the log format is %q: set --log-format or %s to text or json", format, logFormatSetting)
	}
	if level = cmp.Or(level, s.get(logLevelSetting), "info"); least.UnmarshalText([]byte(level)) != nil {
		return fmt.Errorf("the log level is %q: set --log-level or %s to debug, info, warn or error", level, logLevelSetting)
	}
	slog.SetDefault(log) // the store and the libraries write there
	return do(log)
}

// logLines logs each line that is written to it.
type logLines struct {
	log   *slog.Logger
	level slog.Level
}

func (w logLines) Write(line []byte) (int, error) {
	if text := strings.TrimSpace(string(line)); text != "" {
		w.log.Log(context.Background(), w.level, text)
	}
	return len(line), nil
}
