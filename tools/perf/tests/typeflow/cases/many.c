// SPDX-License-Identifier: GPL-2.0
/* 640 functions, each with types of its own and one that all share.  It is C and C++. */
struct shared {
	long first, second;
};

#ifdef __cplusplus
#define METHOD		virtual void call() {}
#define CALL(object)	(object)->call()
#else
#define METHOD
#define CALL(object)
#endif

#define ONE(n)									\
	typedef struct own##n {							\
		METHOD								\
		union { struct { int low, high; } halves[2]; char name[16]; };	\
	} own##n##_t;								\
	typedef struct { short count; } unnamed##n;				\
										\
	void touch##n(own##n##_t *own, unnamed##n *unnamed, own##n##_t **slot,	\
		      struct shared *shared, long i)				\
	{									\
		own->halves[i].high = unnamed->count;				\
		shared->second = i;						\
		*slot = own;							\
		CALL(own);							\
	}

#define FOUR(n)		ONE(n##0) ONE(n##1) ONE(n##2) ONE(n##3)
#define SIXTEEN(n)	FOUR(n##0) FOUR(n##1) FOUR(n##2) FOUR(n##3)
#define SIXTY_FOUR(n)	SIXTEEN(n##0) SIXTEEN(n##1) SIXTEEN(n##2) SIXTEEN(n##3)

SIXTY_FOUR(0) SIXTY_FOUR(1) SIXTY_FOUR(2) SIXTY_FOUR(3) SIXTY_FOUR(4)
SIXTY_FOUR(5) SIXTY_FOUR(6) SIXTY_FOUR(7) SIXTY_FOUR(8) SIXTY_FOUR(9)
