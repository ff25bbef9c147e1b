//go:build !amd64 && !arm64

package vector

func halveBlocks(_, _, _ []byte) int { return 0 }

func addMissBlocks(_ []uint16, _, _, _ []byte, _ *Range) int { return 0 }

func addContrastBlocks(_ []uint16, _, _, _ []byte, _ *Range, _ int) int { return 0 }

func sumEightBlocks(_ []uint16, _ []byte, _, _ int) int { return 0 }
