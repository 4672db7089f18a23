package driver

// The one place that decides whether an input is read strictly or leniently.

import (
	"context"

	"github.com/mirrun/mirrun/internal/driver/dump"
	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/text/runline"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

// Spec returns j's target, made lenient if j's llc is not the release of our tables, and
// with that llc's own tables if they were dumped.
func (j *Job) Spec(ctx context.Context) targets.Spec {
	spec := j.Target
	if j.LLC != "" && spec.File == "" && !spec.Lenient {
		folder, renew := dump.Find(j.LLC)
		spec.File, spec.Lenient = folder, folder != "" || renew != ""
	}
	spec.Lenient = spec.Lenient || j.LLC != "" && !llc.ReleaseOf(ctx, j.LLC).IsBuiltIn()
	return spec
}

// Read only reads a MIR file, and returns too the spec that it took to do so.
//
// A fork may keep the version number of our tables. So where they refuse a file, and
// only there, such an llc is asked whether it reads it.
func (j *Job) Read(ctx context.Context, in Input) (*mir.Module, targets.Spec, error) {
	if j.LLCCompat && j.LLC != "" { // it imitates the release of our tables, whichever llc is at hand
		if m, err := parse(in, j.Target); err == nil {
			return m, j.Target, nil
		}
	}
	spec := j.Spec(ctx)
	m, err := parse(in, spec)
	if m != nil && spec.File != j.Target.File && !runline.HasDump(spec.File, m.Target) && llc.ReleaseOf(ctx, j.LLC).IsBuiltIn() {
		spec = j.Target // the dumps of other machines must not make this one's reading lax
		m, err = parse(in, spec)
	}
	switch {
	case j.LLC == "" || j.Target.Lenient:
	case m != nil && described.Of(m.Target) != nil: // no llc has a say on these
		if spec != j.Target {
			spec = j.Target
			m, err = parse(in, spec)
		}
	case !spec.Lenient && (err != nil || !j.NoVerify && !llc.Verifies(m)):
		lenient := spec
		lenient.Lenient = true
		if again, err := parse(in, lenient); err == nil && j.tool(lenient).Reads(ctx, again) {
			return again, lenient, nil
		}
	}
	return m, spec, err
}

// SpecFor returns the spec with which [Job.Read] reads in.
func (j *Job) SpecFor(ctx context.Context, in Input) targets.Spec {
	if j.LLC == "" {
		return j.Target
	}
	_, spec, _ := j.Read(ctx, in)
	return spec
}

func parse(in Input, spec targets.Spec) (*mir.Module, error) {
	m, err := mirparse.Parse(in.Name, in.Text, mirparse.Options{Target: spec})
	return m, TargetError(err)
}
