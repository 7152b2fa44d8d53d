package read

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	pdfMedia   = "application/pdf"
	pdfMemory  = 256 << 20 // bytes for one PDF
	pdfTime    = time.Minute
	pdfWorkers = 2
	// A page with fewer characters than this and a large picture is a scan with a caption.
	maxCaption = 200
	maxOnPage  = 100_000 // characters, ten times what small print fits
)

// pdfEngine is compiled once for the process, and only if a PDF arrives. Each
// PDF gets a sandbox of its own, which can reach no file.
var pdfEngine = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(pdfMemory >> 16).
		WithCloseOnContextDone(true)
	start := func(config wazero.RuntimeConfig) (pdfium.Pool, error) {
		return webassembly.Init(webassembly.Config{
			Context: experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(newArena)),
			MaxIdle: pdfWorkers, MaxTotal: pdfWorkers, RuntimeConfig: config,
			FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		})
	}
	// The cache only saves time, so one that is missing, full or damaged stops nothing.
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "podwright")); err == nil {
			if pool, err := start(config.WithCompilationCache(cache)); err == nil {
				return pool, nil
			}
		}
	}
	return start(config)
})

// An arena is a sandbox's memory. It grows in few steps: in the runtime's own
// small ones, the copies left behind come to several times its size.
type arena []byte

func newArena(_, _ uint64) experimental.LinearMemory { return new(arena) }

func (a *arena) Reallocate(size uint64) []byte {
	if size > uint64(cap(*a)) {
		room := uint64(pdfMemory)
		switch {
		case size <= pdfMemory/8:
			room /= 8
		case size <= pdfMemory/4:
			room /= 4
		default:
			runtime.GC() // so that it takes the place of an earlier one
		}
		*a = append(make([]byte, 0, room), *a...)
	}
	*a = (*a)[:size]
	return *a
}

func (a *arena) Free() {}

var errBrokenPDF = errors.New("it is a damaged PDF")

// pdfText gives a PDF's rows, with a form feed between pages.
func pdfText(data []byte) (string, error) {
	// PDFium would mend a file that was cut short, and not say what is missing.
	if !bytes.Contains(data, []byte("%%EOF")) {
		return "", errors.New("it is a PDF that was cut short")
	}
	pool, err := pdfEngine()
	if err != nil {
		return "", fmt.Errorf("it is a PDF, and the PDF reader did not start (%s)", excerpt(err.Error()))
	}
	sandbox, err := pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return "", fmt.Errorf("it is a PDF, and the PDF reader did not start (%s)", excerpt(err.Error()))
	}
	// Kill fails only for a sandbox that has already ended.
	limit := time.AfterFunc(pdfTime, func() { _ = sandbox.Kill() })
	text, err := pdfPages(sandbox, data)
	if !limit.Stop() {
		return "", errors.New("it is a PDF that takes more than a minute to read")
	}
	_ = sandbox.Kill()
	return text, err
}

func pdfPages(sandbox pdfium.Pdfium, data []byte) (string, error) {
	doc, err := sandbox.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return "", errors.New("it is an encrypted PDF, which needs a password")
	}
	if err != nil {
		return "", errBrokenPDF
	}
	count, err := sandbox.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})
	if err != nil || count.PageCount == 0 {
		return "", errBrokenPDF
	}
	if count.PageCount > MaxPages {
		return "", fmt.Errorf("%w of %d pages a PDF; send only the pages that matter", ErrLimit, MaxPages)
	}
	var pages []string
	var blank []int
	for i, size := 0, 0; i < count.PageCount && size <= maxText; i++ {
		text, err := pageText(sandbox, requests.Page{ByIndex: &requests.PageByIndex{Document: doc.Document, Index: i}})
		if err != nil {
			return "", fmt.Errorf("it is a PDF whose page %d is damaged or too large", i+1)
		}
		if text == "" {
			blank = append(blank, i+1)
		}
		pages, size = append(pages, text), size+len(text)
	}
	switch len(blank) {
	case 0:
		return strings.Join(pages, "\f"), nil
	case len(pages):
		return "", errors.New("it is a PDF with no text, such as a scan")
	}
	return "", fmt.Errorf("it is a PDF whose page %d has no text and may be a scan, so the rest may not be all", blank[0])
}

// pageText is empty for a page that is blank or a picture.
func pageText(sandbox pdfium.Pdfium, page requests.Page) (string, error) {
	if n, err := countChars(sandbox, page); err != nil || n > maxOnPage {
		return "", errBrokenPDF
	}
	found, err := sandbox.GetPageTextStructured(&requests.GetPageTextStructured{Page: page, Mode: requests.GetPageTextStructuredModeChars})
	if err != nil {
		return "", err
	}
	text := layOut(found.Chars)
	if !strings.ContainsFunc(text, isAlphanumeric) {
		return "", nil
	}
	if len(found.Chars) < maxCaption {
		if scan, err := isPicture(sandbox, page); scan || err != nil {
			return "", err
		}
	}
	return text, nil
}

func countChars(sandbox pdfium.Pdfium, page requests.Page) (int, error) {
	text, err := sandbox.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return 0, err
	}
	chars, err := sandbox.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text.TextPage})
	if err != nil {
		return 0, err
	}
	_, err = sandbox.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text.TextPage})
	return chars.Count, err
}

// isPicture reports whether images cover a tenth of a page, which no logo does.
func isPicture(sandbox pdfium.Pdfium, page requests.Page) (bool, error) {
	size, err := sandbox.GetPageSize(&requests.GetPageSize{Page: page})
	if err != nil {
		return false, err
	}
	objects, err := sandbox.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return false, err
	}
	var covered float64
	for i := range objects.Count {
		o, err := sandbox.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err != nil {
			return false, err
		}
		kind, err := sandbox.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: o.PageObject})
		if err != nil || kind.Type != enums.FPDF_PAGEOBJ_IMAGE {
			continue
		}
		box, err := sandbox.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: o.PageObject})
		if err != nil {
			return false, err
		}
		covered += float64((box.Right - box.Left) * (box.Top - box.Bottom))
	}
	return covered*10 >= size.Width*size.Height, nil
}
