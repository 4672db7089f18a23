package libc

func (l *Library) sortRoutine(name string) *Routine {
	ptr, size := l.ptr, l.word
	switch name {
	case "qsort":
		return declare(void, ptr, size, size, ptr).does(Outside, func(a words) { l.sort(a[0], a[1], a[2], l.comparison(a[3])) })
	case "qsort_r":
		return declare(void, ptr, size, size, ptr, ptr).does(Outside, func(a words) { l.sort(a[0], a[1], a[2], l.comparison(a[3], Value{Low: a[4]})) })
	case "bsearch":
		return declare(ptr, ptr, ptr, size, size, ptr).as(Outside, func(a words) uint64 {
			compare := l.comparison(a[4])
			for low, high := uint64(0), a[2]; low < high; {
				middle := low + (high-low)/2
				switch order := compare(a[0], a[1]+middle*a[3]); {
				case order < 0:
					high = middle
				case order > 0:
					low = middle + 1
				default:
					return a[1] + middle*a[3]
				}
			}
			return 0
		})
	}
	return nil
}

func (l *Library) comparison(function uint64, context ...Value) func(a, b uint64) int64 {
	s := declare(l.int, []scalar{l.ptr, l.ptr, l.ptr}[:2+len(context)]...).Signature
	return func(a, b uint64) int64 {
		return l.int.signed(l.host.Call(function, s, append([]Value{{Low: a}, {Low: b}}, context...)...).Low)
	}
}

// sort is a merge sort, as glibc's is: programs come to rely on its being stable.
func (l *Library) sort(base, count, size uint64, compare func(a, b uint64) int64) {
	if count < 2 || size == 0 {
		return
	}
	spare := l.mustAllocate(product(count, size), 1)
	var sortRun func(start, count uint64)
	sortRun = func(start, count uint64) {
		if count < 2 {
			return
		}
		middle, end := start+count/2*size, start+count*size
		sortRun(start, count/2)
		sortRun(middle, count-count/2)
		left, right, merged := start, middle, uint64(0)
		for ; left < middle && right < end; merged += size {
			next := &left
			if compare(left, right) > 0 {
				next = &right
			}
			l.host.Copy(spare+merged, *next, size)
			*next += size
		}
		l.host.Copy(start+merged, left, middle-left)
		l.host.Copy(start, spare, merged)
	}
	sortRun(base, count)
	l.host.Free(spare)
}
