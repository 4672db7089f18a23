package aarch64

import (
	"github.com/mirrun/mirrun/internal/backend"
	"github.com/mirrun/mirrun/mir"
)

func (m frames) Lower(f *mir.Function) (backend.FrameLowering, error) {
	return nil, f.Unsupportedf(mir.NoPos, "prologepilog does not support AArch64")
}
