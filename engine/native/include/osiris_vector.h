/* Vectors and orientations. */
#ifndef OSIRIS_VECTOR_H
#define OSIRIS_VECTOR_H

#include <math.h>

#define OSIRIS_PI 3.14159265358979323846

typedef struct vector {
  float x, y, z;
} vector;

/* Right, up and forward. */
typedef struct matrix {
  vector rvec, uvec, fvec;
} matrix;

static inline float vm_DotProduct(const vector *a, const vector *b) {
  return a->x * b->x + a->y * b->y + a->z * b->z;
}

static inline float vm_GetMagnitude(const vector *v) { return sqrtf(vm_DotProduct(v, v)); }

static inline void vm_MakeZero(vector *v) { v->x = v->y = v->z = 0; }

static inline void vm_SubVectors(vector *result, const vector *a, const vector *b) {
  const vector difference = {a->x - b->x, a->y - b->y, a->z - b->z};
  *result = difference;
}

static inline float vm_VectorDistance(const vector *a, const vector *b) {
  vector difference;
  vm_SubVectors(&difference, a, b);
  return vm_GetMagnitude(&difference);
}

/* Returns the length that it had. */
static inline float vm_VectorNormalize(vector *v) {
  const float length = vm_GetMagnitude(v);
  if (length > 0) {
    const vector unit = {v->x / length, v->y / length, v->z / length};
    *v = unit;
  }
  return length;
}

#ifdef __cplusplus
inline vector operator*(vector v, float by) { return {v.x * by, v.y * by, v.z * by}; }
inline vector operator*(float by, vector v) { return v * by; }
inline vector operator/(vector v, float by) { return {v.x / by, v.y / by, v.z / by}; }
inline vector operator-(vector v) { return v * -1; }
inline vector operator+(vector a, vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline vector operator-(vector a, vector b) { return a + -b; }
inline float operator*(vector a, vector b) { return vm_DotProduct(&a, &b); }
inline vector &operator+=(vector &a, vector b) { return a = a + b; }
inline vector &operator-=(vector &a, vector b) { return a = a - b; }
inline vector &operator*=(vector &v, float by) { return v = v * by; }
inline vector &operator/=(vector &v, float by) { return v = v / by; }

#include "osiris_accessors.h"
#endif

#endif
