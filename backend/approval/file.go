package approval

import (
	"bytes"
	"crypto/sha256"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// read hashes a whole file and returns as much of it as is scanned.
func read(path string) (start []byte, size int64, sum [sha256.Size]byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, sum, err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	if start, err = io.ReadAll(io.TeeReader(io.LimitReader(file, maxScanned), hash)); err != nil {
		return nil, 0, sum, err
	}
	rest, err := io.Copy(hash, file)
	return start, int64(len(start)) + rest, [sha256.Size]byte(hash.Sum(nil)), err
}

func newFile(path string, content []byte, size int64, sum [sha256.Size]byte) File {
	if binary(content) {
		content = nil
	}
	content = content[:min(len(content), maxShown)]
	return File{Path: path, Bytes: size, Content: strings.ToValidUTF8(string(content), "\uFFFD"), Truncated: int64(len(content)) < size, sum: sum}
}

// binary looks at the first line alone, as shells do: they run a script that has a zero byte further down.
func binary(content []byte) bool {
	first, _, _ := bytes.Cut(content[:min(len(content), 80)], []byte("\n"))
	return bytes.IndexByte(first, 0) >= 0
}

func executable(info fs.FileInfo) bool { return info.Mode()&0o111 != 0 }

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}
