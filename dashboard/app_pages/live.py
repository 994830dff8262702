import streamlit as st

st.title("Live")
