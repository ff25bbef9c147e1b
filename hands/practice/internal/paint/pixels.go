package paint

import "image"

// The per-pixel loops are exempt from the race detector, which would make them
// too slow for 60 frames a second. It still sees Copy write each frame.

//go:norace
func blend(img *image.YCbCr, box image.Rectangle, mask []uint8, color Color) {
	w, alpha := box.Dx(), int(color.alpha)
	mix := func(under, over uint8, cover int) uint8 {
		return uint8(int(under) + ((int(over)-int(under))*cover*alpha+1<<15)>>16)
	}
	for y := box.Min.Y; y < box.Max.Y; y += 2 {
		m0, m1 := mask[(y-box.Min.Y)*w:][:w], mask[(y+1-box.Min.Y)*w:][:w]
		y0, y1 := img.Y[y*img.YStride+box.Min.X:][:w], img.Y[(y+1)*img.YStride+box.Min.X:][:w]
		cb, cr := img.Cb[y/2*img.CStride+box.Min.X/2:], img.Cr[y/2*img.CStride+box.Min.X/2:]
		for x := 0; x < w-1; x += 2 {
			a, b, c, d := int(m0[x]), int(m0[x+1]), int(m1[x]), int(m1[x+1])
			switch sum := a + b + c + d; {
			case sum == 0:
			case sum == 4*255 && alpha == 255:
				y0[x], y0[x+1], y1[x], y1[x+1] = color.y, color.y, color.y, color.y
				cb[x/2], cr[x/2] = color.cb, color.cr
			default:
				y0[x], y0[x+1] = mix(y0[x], color.y, a), mix(y0[x+1], color.y, b)
				y1[x], y1[x+1] = mix(y1[x], color.y, c), mix(y1[x+1], color.y, d)
				cb[x/2], cr[x/2] = mix(cb[x/2], color.cb, sum/4), mix(cr[x/2], color.cr, sum/4)
			}
		}
	}
}

// Full light pulls every colour toward this chroma, and no further than video's white.
const warmCb, warmCr, white = 92, 152, 235

// shine works in fixed point, where 256 is 1.
//
//go:norace
func shine(img *image.YCbCr, box image.Rectangle, cx, cy, radius, strength int) {
	w, reach := box.Dx(), radius*radius
	perArea := (1 << 32) / max(reach, 1)
	lift := func(v uint8, light int) uint8 { return uint8(min(white, int(v)+(int(v)+8)*light>>8)) }
	for y := box.Min.Y; y < box.Max.Y; y += 2 {
		y0, y1 := img.Y[y*img.YStride+box.Min.X:][:w], img.Y[(y+1)*img.YStride+box.Min.X:][:w]
		cb, cr := img.Cb[y/2*img.CStride+box.Min.X/2:], img.Cr[y/2*img.CStride+box.Min.X/2:]
		left := reach - (y-cy)*(y-cy)
		for x := 0; x < w-1; x += 2 {
			dx := box.Min.X + x - cx
			near := (left - dx*dx) * perArea >> 24
			if near <= 0 {
				continue
			}
			light := near * near * near * strength >> 24
			y0[x], y0[x+1], y1[x], y1[x+1] = lift(y0[x], light), lift(y0[x+1], light), lift(y1[x], light), lift(y1[x+1], light)
			tint := min(light, 256)
			cb[x/2] = uint8(int(cb[x/2]) + ((warmCb-int(cb[x/2]))*tint+128)>>8)
			cr[x/2] = uint8(int(cr[x/2]) + ((warmCr-int(cr[x/2]))*tint+128)>>8)
		}
	}
}

func fillRow(row []uint8, value uint8) {
	row[0] = value
	for n := 1; n < len(row); n *= 2 {
		copy(row[n:], row[:n])
	}
}

func rotate(dst, src []uint8, shift int) {
	copy(dst[copy(dst, src[shift:]):], src)
}
