//go:build !linux

package worker

import "os"

func readAnswer(buffer []byte) (int, error) { return os.Stdin.Read(buffer) }
