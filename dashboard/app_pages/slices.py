import streamlit as st

st.title("Slices")
