// SPDX-License-Identifier: GPL-2.0
// Names that a page or a parser could mistake for syntax.  The test writes worse ones over
// the run of Xs.
template <class T> struct vector {
	T *first;
	char XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX[100];
	T *last;
};

extern "C" long length(vector<int> *items)
{
	return items->last - items->first;
}

int main()
{
}
