package read

import (
	"errors"
	"fmt"
	"strings"

	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/table"
)

// Words gives the text of a document: of a mail, its subject and body, and of a
// PDF, its rows, with a form feed between pages. If there is none, or it may not
// be all, the error is a clause that says why: "it is an image".
func Words(file cases.File, data []byte) (text string, err error) {
	if kind := formatOf(file, data); kind == mailFormat {
		text, err = mailWords(data)
	} else {
		text, err = wordsIn(kind, file, data)
	}
	if err != nil {
		return "", err
	}
	if err := checkText(text); err != nil {
		return "", err
	}
	return strings.ToValidUTF8(text, "\ufffd"), nil
}

func wordsIn(kind format, file cases.File, data []byte) (string, error) {
	if file.Media == pdfMedia {
		return pdfText(data)
	}
	if kind == otherFormat {
		return "", errors.New(whyUnread(file))
	}
	text, err := table.Text(data)
	if err == nil && kind == htmlFormat {
		text, err = htmlText(text)
	}
	if err != nil {
		return "", errors.New(unreadable(err).unread)
	}
	return text, nil
}

func checkText(text string) error {
	switch {
	case len(text) > maxText:
		return fmt.Errorf("it has more than %d MB of text, which is too much for one document", maxText>>20)
	case clean(text) == "":
		return errors.New("it is empty")
	}
	return nil
}

// mailWords takes the HTML where the plain text is missing, or only points to it.
func mailWords(data []byte) (string, error) {
	m, root, err := openMail(data)
	if err != nil {
		return "", errors.New(unreadable(err).unread)
	}
	body := m.plain
	if m.html != "" && !hasDigit(body) {
		rich, err := htmlText(m.html)
		if err != nil {
			return "", errors.New(unreadable(err).unread)
		}
		if hasDigit(rich) || clean(body) == "" {
			body = rich
		}
	}
	body = strings.ReplaceAll(body, "\r\n", "\n")
	if subject := subjectOf(root); subject != "" {
		return "Subject: " + subject + "\n\n" + body, nil
	}
	return body, nil
}
